#include "state/assist_log.hpp"

#include <algorithm>
#include <utility>

namespace riposte {
namespace {

/// Under a longer window, each victim's hits are moved to a list without repeats every half of this
/// time, so that the log does not grow with the window.
constexpr Tick longest_kept{2048};

}  // namespace

void AssistLog::begin_tick(Tick now) {
  now_ = now;
  run_ = {};
  if (std::ssize(tick_starts_) > std::min(window_, longest_kept).count)
    tick_starts_.erase(tick_starts_.begin());
  tick_starts_.push_back(end_);
  for (; first_page_ + page_words <= tick_starts_.front(); first_page_ += page_words)
    spares_.pages.push_back(std::move(pages_[place_of(first_page_)]));

  if (window_ <= longest_kept) return;
  constexpr auto period = static_cast<Slot>(longest_kept.count / 2);
  for (auto slot = static_cast<Slot>(now.count % period); slot < heads_.all().size();
       slot += period) {
    if (heads_[slot] != 0) set_attackers(slot, attackers_of(slot));
  }
}

void AssistLog::resize(std::size_t slots) {
  heads_.resize(slots);
  older_.resize(slots);
}

void AssistLog::add_page() {
  const std::size_t used = (end_ - first_page_) / page_words;
  if (used == pages_.size()) {
    std::vector<Page> old =
        std::exchange(pages_, std::vector<Page>(std::max<std::size_t>(2 * used, 1)));
    for (std::uint64_t position = first_page_; position < end_; position += page_words)
      pages_[place_of(position)] = std::move(old[(position / page_words) % used]);
  }
  std::vector<Page>& spares = spares_.pages;
  if (spares.empty()) {
    // Some to spare, so that a room whose hits come at a steady rate soon stops allocating.
    spares.reserve(2 * pages_.size());
    spares.resize((used / 16) + 1);
    for (Page& spare : spares) spare.overwrite();
  }
  (pages_[place_of(end_)] = std::move(spares.back())).overwrite();
  spares.pop_back();
}

void AssistLog::open_run(Slot victim, std::uint64_t high) {
  run_ = {victim, high};
  // A link reaches back through 4 GB of log.
  const std::uint64_t back = end_ - std::exchange(heads_[victim], end_);
  append(link_tag | static_cast<std::uint32_t>(back <= payload_mask ? back : 0));
  if (high > payload_mask) append(high_tag | static_cast<std::uint32_t>(high >> payload_bits));
  if (high > 0) append(high_tag | static_cast<std::uint32_t>(high & payload_mask));
}

std::vector<Attacker> AssistLog::attackers_of(Slot victim) const {
  std::vector<Attacker> found = older_[victim];
  for (std::uint64_t start = heads_[victim]; start >= tick_starts_.front();) {
    const Tick hit =
        now_ - Tick(tick_starts_.end() - std::ranges::upper_bound(tick_starts_, start));
    std::uint64_t high = 0;
    for (std::uint64_t position = start + 1; position < end_; ++position) {
      const std::uint32_t word = word_at(position);
      if (word < link_tag) {
        found.push_back({EntityId{(high << low_bits) | word}, hit});
      } else if (word >= high_tag) {
        high = (high << payload_bits) | (word & payload_mask);
      } else {
        break;
      }
    }
    const std::uint32_t back = word_at(start) & payload_mask;
    start = back == 0 ? 0 : start - back;
  }
  std::erase_if(found, [&](Attacker attacker) { return attacker.hit < now_ - window_; });
  std::ranges::sort(found, {}, [](Attacker one) { return std::pair(one.entity, -one.hit); });
  found.erase(std::ranges::unique(found, {}, &Attacker::entity).begin(), found.end());
  return found;
}

void AssistLog::set_attackers(Slot victim, std::vector<Attacker> attackers) {
  run_ = {};
  heads_[victim] = 0;
  older_.reset(victim);
  if (!attackers.empty()) older_.edit(victim) = std::move(attackers);
}

}  // namespace riposte
