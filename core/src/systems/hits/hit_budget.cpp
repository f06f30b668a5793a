#include "systems/hits/hit_budget.hpp"

#include <algorithm>
#include <tuple>

namespace riposte {
namespace {

/// Trimming reads every pending hit, so it waits until there are a quarter more.
std::size_t with_slack(std::size_t count) { return count + std::min(count / 4, SIZE_MAX - count); }

/// Moves those that are kept to the front, in the order that they had.
void keep_nearest_hits(std::span<PendingHit> own, std::size_t kept, const PendingHits& hits,
                       const Step& step) {
  std::vector<std::tuple<double, std::uint64_t, std::size_t>> ranks;
  ranks.reserve(own.size());
  for (const PendingHit& hit : own) {
    const HitCause& cause = hits.causes[hit.cause];
    // Each caster draws its own lots, or all of a pile would hit the same few.
    const std::uint64_t lot = scramble(step.lot_of(step.entities[hit.victim()].id) ^
                                       static_cast<std::uint64_t>(cause.source.cast.caster));
    ranks.emplace_back(
        length(offset(cause.center.value_or(cause.from), step.pose(hit.victim()).at)), lot,
        ranks.size());
  }
  std::ranges::nth_element(ranks, ranks.begin() + static_cast<std::ptrdiff_t>(kept));
  std::vector<bool> is_kept(own.size());
  for (const auto& [distance, lot, place] : std::span(ranks).first(kept)) is_kept[place] = true;
  for (std::size_t place = 0, next = 0; place < own.size(); ++place) {
    if (is_kept[place]) own[next++] = own[place];
  }
}

/// Hits lie in the order of their causes.
void drop_unused_causes(PendingHits& hits) {
  std::uint32_t count = 0;
  std::uint32_t last = UINT32_MAX;
  for (PendingHit& hit : hits.all) {
    if (std::exchange(last, hit.cause) != hit.cause) hits.causes[count++] = hits.causes[hit.cause];
    hit.cause = count - 1;
  }
  hits.causes.resize(count);
}

}  // namespace

void HitBudget::begin_round(std::size_t most) {
  strikes_.clear();
  most_ = most;
  trim_at_ = with_slack(most);
  share_ = SIZE_MAX;
  short_chains_ = false;
}

void HitBudget::add(const StrikeHits& strike, PendingHits& hits, const Step& step) {
  strikes_.push_back(strike);
  if (hits.size() <= trim_at_) return;
  trim(hits, step);
  trim_at_ = with_slack(std::max(most_, hits.size()));
}

void HitBudget::lower_share(std::size_t pending) {
  const auto fits = [&](std::size_t share) {
    std::size_t total = pending;
    for (const StrikeHits& strike : strikes_)
      total -= strike.end - strike.begin - share_of(strike, share);
    return total <= most_;
  };
  if (fits(share_)) return;
  std::size_t too_high = std::min(share_, pending);
  for (share_ = least_hits; share_ + 1 < too_high;) {
    const std::size_t middle = (share_ + too_high) / 2;
    (fits(middle) ? share_ : too_high) = middle;
  }
}

void HitBudget::trim(PendingHits& hits, const Step& step) {
  lower_share(hits.size());
  const std::span<PendingHit> all = hits.all;
  std::size_t read = 0;
  std::size_t written = 0;
  const auto keep_until = [&](std::size_t end) {
    while (read < end) all[written++] = all[read++];
  };
  for (StrikeHits& strike : strikes_) {
    const std::span own = all.subspan(strike.begin, strike.end - strike.begin);
    const std::size_t kept = share_of(strike, share_);
    if (kept < own.size() && !strike.chain) keep_nearest_hits(own, kept, hits, step);
    keep_until(strike.begin + kept);
    read = strike.end;
    strike = {strike.cast, written - kept, written, strike.chain, strike.cut || kept < own.size()};
  }
  keep_until(all.size());
  hits.all.keep_until(all.data() + written);
  drop_unused_causes(hits);
}

bool HitBudget::end_round(PendingHits& hits, const Step& step) {
  if (hits.size() > most_ || overrun() || short_chains_) trim(hits, step);
  const CastId* last = nullptr;
  for (const StrikeHits& strike : strikes_) {
    if (!strike.cut || (last != nullptr && *last == strike.cast)) continue;
    step.events.emplace_back(LimitReached{strike.cast, Refusal::too_many_hits});
    last = &strike.cast;
  }
  return last != nullptr;
}

}  // namespace riposte
