#include "session/message_log.hpp"

#include <algorithm>

#include "riposte/v1/session.pb.h"
#include "wire/writer.hpp"

namespace riposte {
namespace {

constexpr std::size_t full_chunk = std::size_t{16} << 10U;
/// What a chunk costs beside its bytes.
constexpr std::size_t chunk_overhead = 64;
constexpr std::size_t least_capacity = std::size_t{64} << 20U;
/// Of all of a room's updates in one tick.
constexpr std::size_t bytes_per_tick = std::size_t{32} << 20U;
constexpr std::size_t least_pace = std::size_t{64} << 10U;

}  // namespace

std::size_t MessageLog::capacity() const {
  return std::max(least_capacity, 64 * std::min(max_backlog_, SIZE_MAX / 64));
}

bool MessageLog::add(Recipients recipients, std::string_view data) {
  if (held_ + data.size() > capacity()) return false;
  v1::Event event;
  event.set_message(std::string(data));
  wire::Writer field;
  field.put_message(v1::Update::kEventsFieldNumber, event);

  std::deque<Chunk>& chunks = chunks_[recipients];
  if (chunks.empty() || chunks.back().number != latest_ || latest_ == sealed_ ||
      chunks.back().bytes->size() >= full_chunk) {
    chunks.push_back({++latest_, std::make_shared<std::string>()});
    held_ += chunk_overhead;
  }
  chunks.back().bytes->append(field.bytes());
  held_ += field.size();
  return true;
}

void MessageLog::begin_reading(std::size_t sessions) {
  sealed_ = latest_;
  pace_ = std::min(std::max(bytes_per_tick / (sessions + 1), least_pace), max_backlog_);
}

void MessageLog::forget(std::uint64_t number) {
  for (auto& [recipients, chunks] : chunks_) {
    for (; !chunks.empty() && chunks.front().number <= number; chunks.pop_front())
      held_ -= chunks.front().bytes->size() + chunk_overhead;
  }
  std::erase_if(chunks_, [](const auto& known) { return known.second.empty(); });
}

const MessageLog::Chunk* MessageLog::first_after(std::uint64_t number,
                                                 Recipients recipients) const {
  const auto known = chunks_.find(recipients);
  if (known == chunks_.end()) return nullptr;
  const auto found = std::ranges::upper_bound(known->second, number, {}, &Chunk::number);
  return found == known->second.end() ? nullptr : &*found;
}

void MessageReader::change_team(const MessageLog& log, TeamId team) {
  if (team_) {
    teams_.back().until = log.latest();
  } else {
    read_ = log.latest();
  }
  std::erase_if(teams_, [&](const Membership& former) {
    return former.until <= std::max(read_, former.after);
  });
  teams_.push_back({team, log.latest()});
  team_ = team;
}

const MessageLog::Chunk* MessageReader::next_after(std::uint64_t number, const MessageLog& log,
                                                   EntityId self) const {
  const MessageLog::Chunk* next = nullptr;
  const auto offer = [&](const MessageLog::Chunk* chunk, std::uint64_t until) {
    if (chunk != nullptr && chunk->number <= until &&
        (next == nullptr || chunk->number < next->number))
      next = chunk;
  };
  offer(log.first_after(number, {}), UINT64_MAX);
  offer(log.first_after(number, {self}), UINT64_MAX);
  for (const auto& [team, after, until] : teams_)
    offer(log.first_after(std::max(number, after), {.team = team}), until);
  return next;
}

std::vector<SharedMessages> MessageReader::take(const MessageLog& log, EntityId self,
                                                std::size_t backlog) {
  std::vector<SharedMessages> taken;
  const std::uint64_t start = read_;
  // Says whether that was all.
  const auto take_up_to = [&](std::size_t most) {
    taken.clear();
    read_ = start;
    for (std::size_t bytes = 0;;) {
      const MessageLog::Chunk* next = next_after(read_, log, self);
      if (next == nullptr || bytes >= most) return next == nullptr;
      taken.push_back(next->bytes);
      bytes += next->bytes->size() + chunk_overhead;
      read_ = next->number;
    }
  };
  const std::size_t window = (log.pace() + 1) / 2;
  behind_ = (behind_ || !take_up_to(log.pace())) &&
            !take_up_to(window - (log.pressed() ? 0 : std::min(backlog, window)));
  if (!behind_) read_ = log.latest();
  return taken;
}

}  // namespace riposte
