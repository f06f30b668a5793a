#include "session/update_order.hpp"

#include <algorithm>

namespace riposte {
namespace {

/// A smaller room's whole snapshot stays in the cache.
constexpr std::size_t least_worth_sorting = 200;
constexpr SnapshotNumber snapshots_between_sorts = 32;

/// Its square of about 16 m.
std::pair<std::int32_t, std::int32_t> place_of(const Session& session,
                                               const Publication& entities) {
  const Slot slot = entities.slot_of(session.who.entity);
  const Position at = slot == no_slot ? Position{} : entities.poses()[slot].at;
  return {at.z.count >> 14, at.x.count >> 14};
}

}  // namespace

std::span<Session* const> UpdateOrder::of(const SessionTable& table, const TickSnapshot& snapshot) {
  if (std::exchange(table_version_, table.version()) != table.version()) {
    sessions_.clear();
    for (std::size_t i = 0; i < table.sessions(); ++i) sessions_.push_back(&table.session(i));
  }
  if (sessions_.size() < least_worth_sorting ||
      snapshot.number() < sorted_ + snapshots_between_sorts)
    return sessions_;
  sorted_ = snapshot.number();
  std::vector<std::pair<std::pair<std::int32_t, std::int32_t>, std::size_t>> placed;
  placed.reserve(sessions_.size());
  // Within a square they stay in order of arrival, which is also that of a pile's hits.
  for (std::size_t i = 0; i < table.sessions(); ++i)
    placed.emplace_back(place_of(table.session(i), snapshot.entities()), i);
  std::ranges::sort(placed);
  std::ranges::transform(placed, sessions_.begin(),
                         [&](const auto& entry) { return &table.session(entry.second); });
  return sessions_;
}

}  // namespace riposte
