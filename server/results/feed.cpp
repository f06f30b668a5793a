#include "results/feed.hpp"

#include <algorithm>
#include <utility>

namespace riposte {

void Feed::on_impatience(std::function<void()> hurry) {
  const std::scoped_lock lock(mutex_);
  hurry_ = std::move(hurry);
}

void Feed::set_game(std::shared_ptr<const Game> game) {
  const std::scoped_lock lock(mutex_);
  std::swap(game_, game);
}

std::shared_ptr<const Game> Feed::game_after(std::uint64_t sequence) const {
  const std::scoped_lock lock(mutex_);
  const auto held = std::ranges::upper_bound(held_, sequence, {}, &Encoded::last);
  return held != held_.end() ? held->game : game_;
}

void Feed::add(std::string_view bytes, std::uint64_t last) {
  std::unique_lock lock(mutex_);
  held_.push_back({last, std::string(bytes), game_});
  bytes_ += sizeof(Encoded) + bytes.size();
  for (; bytes_ > max_bytes_ && held_.size() > 1; held_.pop_front()) {
    bytes_ -= sizeof(Encoded) + held_.front().bytes.size();
    forgotten_ = held_.front().last;
  }
  added_ = last;
  if (!journaled_) safe_ = last;
  settle(std::move(lock));
}

void Feed::skip_to(std::uint64_t last) {
  const std::scoped_lock lock(mutex_);
  if (last <= added_) return;
  held_.clear();
  bytes_ = 0;
  added_ = forgotten_ = last;
}

void Feed::note_safe(std::uint64_t sequence) {
  std::unique_lock lock(mutex_);
  safe_ = std::max(safe_, sequence);
  settle(std::move(lock));
}

void Feed::end() {
  std::unique_lock lock(mutex_);
  ending_ = true;
  settle(std::move(lock));
}

Feed::Extent Feed::extent() const {
  const std::scoped_lock lock(mutex_);
  return {safe_, ending_ && safe_ >= added_};
}

std::uint64_t Feed::added() const {
  const std::scoped_lock lock(mutex_);
  return added_;
}

std::variant<std::vector<std::string>, std::uint64_t> Feed::copy(std::uint64_t after,
                                                                 std::size_t most) const {
  const std::scoped_lock lock(mutex_);
  if (after < forgotten_) return forgotten_;
  std::vector<std::string> copies;
  std::size_t size = 0;
  const auto first = std::ranges::upper_bound(held_, after, {}, &Encoded::last);
  for (auto held = first; held != held_.end() && held->game == first->game && size < most; ++held)
    size += copies.emplace_back(held->bytes).size();
  return copies;
}

Feed::Watch Feed::watch(std::uint64_t sequence, std::function<void()> call) {
  std::unique_lock lock(mutex_);
  const Watch watch{sequence, ++last_watch_};
  watchers_.emplace(watch, std::move(call));
  settle(std::move(lock));
  return watch;
}

void Feed::unwatch(Watch watch) {
  std::unique_lock lock(mutex_);
  const auto dropped = watchers_.extract(watch);
  lock.unlock();
}

void Feed::settle(std::unique_lock<std::mutex> lock) {
  const bool ended = ending_ && safe_ >= added_;
  std::vector<std::function<void()>> due;
  while (!watchers_.empty() && (ended || watchers_.begin()->first.sequence <= safe_))
    due.push_back(std::move(watchers_.extract(watchers_.begin()).mapped()));
  if (!watchers_.empty() && safe_ < added_ && hurry_) due.push_back(hurry_);
  if (ended && journaled_) {
    held_ = {};
    forgotten_ = added_;
  }
  lock.unlock();
  for (const auto& call : due) call();
}

}  // namespace riposte
