#include "replication/entity_delta.hpp"

#include <cmath>

#include "replication/budget.hpp"
#include "riposte/v1/snapshot.pb.h"
#include "wire/framing.hpp"
#include "wire/geometry.hpp"

namespace riposte {
namespace {

/// The headers of a snapshot and its lists.
constexpr std::size_t snapshot_overhead = 44;
constexpr std::size_t own_overhead = 14;  ///< Of those, its own and its baseline.
constexpr std::size_t usual_move_bytes = 4;
constexpr std::size_t usual_entry_bytes = 30;
/// However much else an update must hold, and however deep the debt.
constexpr std::size_t least_rationed_bytes = 128;
/// With more than this many in sight, those out of reach sit out some updates.
constexpr std::size_t most_at_full_rate = 32;
constexpr std::int64_t most_updates_sat_out = 2;

/// An entity in sight, and what the client knows of it.
struct Item {
  Row now;
  KnownEntity before;  ///< In the baseline.
  /// The client may have heard since that it came or went, or of its properties. It must not be
  /// taken back to the baseline.
  bool promised = false;
  bool deferred = false;

  [[nodiscard]] bool has_properties() const {
    return now.properties != (before ? before.row->properties : 0);
  }
};

/// Memory that is reused from one client to the next.
struct DeltaMemory {
  std::vector<std::uint32_t> waits;
  std::vector<Item> items;  ///< One for each in sight.
  std::vector<Bid> bids;
  v1::Properties properties;
};

class EntityDelta {
 public:
  EntityDelta(const TickSnapshot& snapshot, Interest& interest, const Baselines& sent,
              wire::SnapshotWriter& out, Baseline& next, DeltaMemory& memory)
      : snapshot_(snapshot),
        interest_(interest),
        sent_(sent),
        out_(out),
        next_(next),
        memory_(memory),
        seen_(interest.seen()),
        now_(snapshot.poses().at(snapshot.number())),
        self_(interest.is_spectator() ? no_slot : interest.observers().front().slot),
        any_properties_(!snapshot.property_store().empty()) {}

  void write(std::size_t bytes) {
    out_.expect(seen_.size());
    if (write_all(bytes)) return;
    const std::size_t overhead = compare() + snapshot_overhead;
    choose(bytes - std::min(overhead, bytes));
    next_.begin(snapshot_.number());
    for (std::size_t i = 0; i < seen_.size(); ++i) {
      const Item& item = memory_.items[i];
      seen_[i].waited = item.deferred ? seen_[i].waited + 1 : 0;
      if (!item.deferred) {
        tell(item);
      } else if (item.before) {
        defer(item);
      }
    }
  }

 private:
  /// Most updates have room for everything, and need no reckoning. Fails if this one has not.
  bool write_all(std::size_t bytes) {
    const std::size_t entering =
        seen_.size() - std::min(sent_.baseline().rows.size(), seen_.size());
    if ((usual_move_bytes * seen_.size()) + (usual_entry_bytes * entering) > bytes) return false;
    const std::size_t start = out_.fields().size();
    const std::int64_t wait = self_ != no_slot && seen_.size() > most_at_full_rate
                                  ? std::min(snapshot_.ticks_of_delay() - 1, most_updates_sat_out)
                                  : 0;
    const auto leave = [&](const EntityPose& gone) { out_.leave(gone.id); };
    BaselineCursor before(sent_.baseline(), snapshot_.poses());
    BaselineCursor latest(sent_.latest(), snapshot_.poses());
    const bool all_acknowledged = sent_.unacknowledged() == 0;
    next_.begin(snapshot_.number());
    memory_.waits.resize(seen_.size());
    for (std::size_t i = 0; i < seen_.size(); ++i) {
      const auto [slot, waited] = seen_[i];
      const Item item{row_of(slot), before.seek(now_[slot].id, leave)};
      const bool waits = std::cmp_less(waited, wait) && !in_reach(slot) && can_wait(item) &&
                         (all_acknowledged || latest.seek(now_[slot].id));
      memory_.waits[i] = waits ? waited + 1 : 0;
      if (waits) {
        defer(item);
      } else {
        tell(item);
      }
    }
    before.finish(leave);
    if (out_.size() - start + own_overhead > bytes) {
      out_.take_back(start);
      return false;
    }
    for (std::size_t i = 0; i < seen_.size(); ++i) seen_[i].waited = memory_.waits[i];
    return true;
  }

  [[nodiscard]] Row row_of(Slot slot) const {
    const std::uint64_t properties =
        any_properties_ ? snapshot_.property_store().version(now_[slot].id, visibility_of(slot))
                        : 0;
    return {slot, static_cast<std::uint32_t>(properties), snapshot_.number()};
  }

  [[nodiscard]] journal::Visibility visibility_of(Slot slot) const {
    if (interest_.is_spectator() || interest_.owns(slot)) return journal::Visibility::owner;
    const TeamId team = snapshot_.entities().condition(slot).team;
    return team != TeamId::none && self_ != no_slot &&
                   team == snapshot_.entities().condition(self_).team
               ? journal::Visibility::team
               : journal::Visibility::everyone;
  }

  // These two are for an entity that is in the baseline.
  [[nodiscard]] bool is_hurt_or_changed(const Item& item) const {
    return snapshot_.stamps(item.now.slot).health > item.before.row->as_of;
  }
  [[nodiscard]] bool is_changed(const Item& item) const {
    return snapshot_.stamps(item.now.slot).condition > item.before.row->as_of;
  }

  [[nodiscard]] bool can_wait(const Item& item) const {
    return item.before && item.before.then->pose != now_[item.now.slot].pose &&
           !item.has_properties() && !is_changed(item) && !interest_.owns(item.now.slot);
  }

  /// In square millimetres.
  [[nodiscard]] float squared_distance_to(Slot slot) const {
    const Position& at = now_[slot].pose.at;
    const Position& own = now_[self_].pose.at;
    const auto x = static_cast<float>((at.x - own.x).count);
    const auto z = static_cast<float>((at.z - own.z).count);
    return (x * x) + (z * z);
  }

  [[nodiscard]] bool in_reach(Slot slot) const {
    const auto reach =
        static_cast<float>(std::max(snapshot_.reach_of(self_), snapshot_.reach_of(slot)).count);
    return squared_distance_to(slot) <= reach * reach;
  }

  /// Tells of those that have left, and gives the bytes that this took.
  std::size_t compare() {
    std::size_t bytes = 0;
    const auto leave = [&](const EntityPose& gone) {
      out_.leave(gone.id);
      bytes += wire::varint_size(wire::number(gone.id));
    };
    BaselineCursor baseline(sent_.baseline(), snapshot_.poses());
    BaselineCursor latest(sent_.latest(), snapshot_.poses());
    const bool all_acknowledged = sent_.unacknowledged() == 0;
    memory_.items.resize(seen_.size());
    for (auto item = memory_.items.begin(); const auto [slot, waited] : seen_) {
      const KnownEntity before = baseline.seek(now_[slot].id, leave);
      const KnownEntity last = all_acknowledged ? before : latest.seek(now_[slot].id);
      const bool promised = interest_.owns(slot) || !last != !before ||
                            (last && last.row->properties != before.row->properties);
      *item++ = {row_of(slot), before, promised};
      climbs_ |= before && before.then->pose.at.y != now_[slot].pose.at.y;
    }
    baseline.finish(leave);
    return bytes;
  }

  const v1::Properties& properties_of(Slot slot) {
    memory_.properties.Clear();
    snapshot_.property_store().encode(now_[slot].id, visibility_of(slot), memory_.properties);
    return memory_.properties;
  }

  std::size_t size_of(const Item& item) {
    using wire::SnapshotWriter;
    const Slot slot = item.now.slot;
    const auto& [id, pose] = now_[slot];
    std::size_t bytes = 0;
    if (item.has_properties()) bytes += wire::field_size(properties_of(slot).ByteSizeLong());
    if (!item.before)
      return bytes +
             SnapshotWriter::size_of_entry(snapshot_.name_of(id), snapshot_.condition(slot));
    bytes += SnapshotWriter::size_of_move(item.before.then->pose, pose, climbs_);
    if (is_changed(item)) return bytes + wire::field_size(snapshot_.condition(slot).size());
    if (!is_hurt_or_changed(item)) return bytes;
    return bytes + SnapshotWriter::size_of_health(id, snapshot_.entities().condition(slot).health);
  }

  void choose(std::size_t bytes) {
    std::vector<Item>& items = memory_.items;
    std::vector<Bid>& bids = memory_.bids;
    // A set of rows has a bit for each that the client holds, and for each that enters.
    const auto held = static_cast<std::size_t>(std::ranges::count_if(
        items, [](const Item& item) { return item.before || item.promised; }));
    const std::size_t set_size =
        (std::min(held + (bytes / usual_entry_bytes), items.size()) / 8) + 1;
    std::size_t fixed = 2 * set_size;
    std::size_t wanted = 0;
    bids.clear();
    for (std::uint32_t i = 0; i < items.size(); ++i) {
      const std::size_t size = size_of(items[i]);
      (items[i].promised ? fixed : wanted) += size;
      if (!items[i].promised && size > 0) bids.push_back({i, size, seen_[i].waited});
    }
    if (fixed + wanted <= bytes) return;

    for (Bid& bid : bids) weigh(bid);
    fixed += set_size;
    ration(bids, std::max(bytes - std::min(fixed, bytes), least_rationed_bytes));
    for (const Bid& bid : bids) items[bid.place].deferred = !bid.granted;
  }

  void weigh(Bid& bid) const {
    const Item& item = memory_.items[bid.place];
    bid.changed = !item.before || is_hurt_or_changed(item);
    if (self_ == no_slot) return;
    bid.distance = std::sqrt(squared_distance_to(item.now.slot)) / 1000;
    bid.in_reach = in_reach(item.now.slot);
  }

  void defer(const Item& item) {
    out_.defer(next_.rows.size());
    next_.carry(*item.before.row, *item.before.then);
  }

  void tell(const Item& item) {
    if (item.before) out_.move(next_.rows.size(), item.before.then->pose, now_[item.now.slot].pose);
    next_.rows.push_back(item.now);
    if (!item.before || is_hurt_or_changed(item) || item.has_properties()) tell_more(item);
  }

  [[gnu::noinline]] void tell_more(const Item& item) {
    const Slot slot = item.now.slot;
    const auto& [id, pose] = now_[slot];
    if (!item.before) {
      out_.enter(snapshot_.entities().archetype(slot), snapshot_.name_of(id), pose,
                 snapshot_.condition(slot));
    } else if (is_changed(item)) {
      out_.change(snapshot_.condition(slot));
    } else if (is_hurt_or_changed(item)) {
      out_.change_health(id, snapshot_.entities().condition(slot).health);
    }
    if (item.has_properties())
      wire::append_message(out_.fields(), v1::Snapshot::kPropertiesFieldNumber,
                           properties_of(slot));
  }

  const TickSnapshot& snapshot_;
  const Interest& interest_;
  const Baselines& sent_;
  wire::SnapshotWriter& out_;
  Baseline& next_;
  DeltaMemory& memory_;
  std::span<Seen> seen_;
  std::span<const EntityPose> now_;
  Slot self_;  ///< None for a spectator.
  bool any_properties_;
  bool climbs_ = false;
};

}  // namespace

void write_entity_delta(const TickSnapshot& snapshot, Interest& interest, const Baselines& sent,
                        std::size_t bytes, wire::SnapshotWriter& out, Baseline& next) {
  static thread_local DeltaMemory memory;
  EntityDelta(snapshot, interest, sent, out, next, memory).write(bytes);
}

}  // namespace riposte
