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

/// Finds entities whose ids are asked for in rising order.
class BaselineCursor {
 public:
  explicit BaselineCursor(std::span<const EntityBaseline> all) : rest_(all) {}

  /// Calls `passed` with each that was never asked for.
  const EntityBaseline* seek(EntityId id, const auto& passed) {
    for (; !rest_.empty() && rest_.front().id < id; rest_ = rest_.subspan(1)) passed(rest_.front());
    if (rest_.empty() || rest_.front().id != id) return nullptr;
    return std::exchange(rest_, rest_.subspan(1)).data();
  }

 private:
  std::span<const EntityBaseline> rest_;
};

class EntityDelta {
 public:
  void write(const TickSnapshot& tick_snapshot, const EntityView* self, std::span<Seen> seen,
             const Baselines& sent, std::size_t bytes, wire::SnapshotWriter& out,
             std::vector<EntityBaseline>& known) {
    tick_snapshot_ = &tick_snapshot;
    self_ = self;
    if (self != nullptr) own_reach_ = tick_snapshot.reach_of(tick_snapshot.place_of(self->id));
    out.expect(seen.size());
    if (write_all(seen, sent, bytes, out, known)) return;
    const std::size_t overhead = compare(seen, sent, out) + snapshot_overhead;
    choose(seen, bytes - std::min(overhead, bytes));
    known.clear();
    for (std::size_t i = 0; i < seen.size(); ++i) {
      const Item& item = items_[i];
      seen[i].waited = item.deferred ? seen[i].waited + 1 : 0;
      if (!item.deferred) {
        tell(item, seen[i].place, known.size(), out);
        known.push_back(item.now);
      } else if (item.before != nullptr) {
        out.defer(known.size());
        known.push_back(*item.before);
      }
    }
  }

 private:
  struct Item {
    EntityBaseline now;
    const EntityBaseline* before = nullptr;  ///< In the baseline.
    /// The client may have heard since that it came or went, or of its properties. It must not be
    /// taken back to the baseline.
    bool promised = false;
    bool deferred = false;

    [[nodiscard]] bool moved() const { return before != nullptr && before->pose != now.pose; }
    [[nodiscard]] bool changed() const {
      return before == nullptr || before->condition != now.condition;
    }
    [[nodiscard]] bool has_properties() const {
      return now.properties != (before != nullptr ? before->properties : 0);
    }
  };

  [[nodiscard]] journal::Visibility visibility_of(const EntityView& entity) const {
    if (self_ == nullptr || entity.id == self_->id) return journal::Visibility::owner;
    return entity.team == self_->team && entity.team != TeamId::none
               ? journal::Visibility::team
               : journal::Visibility::everyone;
  }

  /// Most updates have room for everything, and need no reckoning. Fails if this one has not.
  bool write_all(std::span<Seen> seen, const Baselines& sent, std::size_t bytes,
                 wire::SnapshotWriter& out, std::vector<EntityBaseline>& known) {
    const std::span<const EntityBaseline> baseline = sent.baseline().entities;
    const std::size_t entering = seen.size() - std::min(baseline.size(), seen.size());
    if ((usual_move_bytes * seen.size()) + (usual_entry_bytes * entering) > bytes) return false;
    const std::size_t start = out.fields().size();
    const std::int64_t wait =
        self_ != nullptr && seen.size() > most_at_full_rate
            ? std::min(tick_snapshot_->ticks_of_delay() - 1, most_updates_sat_out)
            : 0;
    const auto leave = [&](const EntityBaseline& gone) { out.leave(gone.id); };
    BaselineCursor before(baseline);
    BaselineCursor latest(sent.latest().entities);
    known.resize(seen.size());
    waits_.assign(seen.size(), 0);
    for (std::size_t row = 0; row < seen.size(); ++row) {
      const auto [id, place, waited] = seen[row];
      const Item item{now_of(place), before.seek(id, leave)};
      if (std::cmp_less(waited, wait) && !in_reach(place) && can_wait(item, place) &&
          latest.seek(id, [](const EntityBaseline&) {}) != nullptr) {
        out.defer(row);
        waits_[row] = waited + 1;
        known[row] = *item.before;
        continue;
      }
      known[row] = item.now;
      if (item.changed() || item.has_properties()) [[unlikely]] {
        tell(item, place, row, out);
      } else {
        out.move(row, item.before->pose, item.now.pose);
      }
    }
    before.seek(EntityId{UINT64_MAX}, leave);
    if (out.size() - start + own_overhead > bytes) {
      out.take_back(start);
      return false;
    }
    for (std::size_t row = 0; row < seen.size(); ++row) seen[row].waited = waits_[row];
    return true;
  }

  [[nodiscard]] bool can_wait(const Item& item, std::uint32_t place) const {
    return item.moved() && !item.has_properties() &&
           (!item.changed() || tick_snapshot_->only_hurt_since(place, item.before->condition));
  }

  /// In square millimetres.
  [[nodiscard]] float squared_distance_to(std::uint32_t place) const {
    const Position at = tick_snapshot_->known(place).pose.at;
    const auto x = static_cast<float>((at.x - self_->pose.at.x).count);
    const auto z = static_cast<float>((at.z - self_->pose.at.z).count);
    return (x * x) + (z * z);
  }

  [[nodiscard]] bool in_reach(std::uint32_t place) const {
    const auto reach =
        static_cast<float>(std::max(own_reach_, tick_snapshot_->reach_of(place)).count);
    return squared_distance_to(place) <= reach * reach;
  }

  [[nodiscard]] EntityBaseline now_of(std::uint32_t place) const {
    EntityBaseline now = tick_snapshot_->known(place);
    if (!tick_snapshot_->property_store().empty())
      now.properties = static_cast<std::uint32_t>(tick_snapshot_->property_store().version(
          now.id, visibility_of(tick_snapshot_->entities()[place])));
    return now;
  }

  /// Tells of those that have left, and gives the bytes that this took.
  std::size_t compare(std::span<const Seen> seen, const Baselines& sent,
                      wire::SnapshotWriter& out) {
    std::size_t bytes = 0;
    const auto leave = [&](const EntityBaseline& gone) {
      out.leave(gone.id);
      bytes += wire::varint_size(wire::number(gone.id));
    };
    BaselineCursor baseline(sent.baseline().entities);
    BaselineCursor latest(sent.latest().entities);
    items_.clear();
    climbs_ = false;
    for (const auto [id, place, waited] : seen) {
      Item& item = items_.emplace_back(Item{now_of(place), baseline.seek(id, leave)});
      const EntityBaseline* last = latest.seek(id, [](const EntityBaseline&) {});
      item.promised = (self_ != nullptr && id == self_->id) ||
                      (last == nullptr) != (item.before == nullptr) ||
                      (last != nullptr && last->properties != item.before->properties);
      climbs_ |= item.before != nullptr && item.before->pose.at.y != item.now.pose.at.y;
    }
    baseline.seek(EntityId{UINT64_MAX}, leave);
    return bytes;
  }

  const v1::Properties& properties_of(std::uint32_t place) {
    const EntityView& entity = tick_snapshot_->entities()[place];
    properties_.Clear();
    tick_snapshot_->property_store().encode(entity.id, visibility_of(entity), properties_);
    return properties_;
  }

  std::size_t size_of(const Item& item, std::uint32_t place) {
    const std::string_view condition = tick_snapshot_->condition(place);
    std::size_t bytes = 0;
    if (item.has_properties()) bytes += wire::field_size(properties_of(place).ByteSizeLong());
    if (item.before == nullptr)
      return bytes +
             wire::SnapshotWriter::size_of_entry(tick_snapshot_->name_of(item.now.id), condition);
    bytes += wire::SnapshotWriter::size_of_move(item.before->pose, item.now.pose, climbs_);
    if (!item.changed()) return bytes;
    return bytes + (tick_snapshot_->only_hurt_since(place, item.before->condition)
                        ? wire::SnapshotWriter::size_of_health(
                              item.now.id, tick_snapshot_->entities()[place].health)
                        : wire::field_size(condition.size()));
  }

  void choose(std::span<const Seen> seen, std::size_t bytes) {
    // A set of rows has a bit for each that the client holds, and for each that enters.
    const auto held = static_cast<std::size_t>(std::ranges::count_if(
        items_, [](const Item& item) { return item.before != nullptr || item.promised; }));
    const std::size_t set_size =
        (std::min(held + (bytes / usual_entry_bytes), seen.size()) / 8) + 1;
    std::size_t fixed = 2 * set_size;
    std::size_t wanted = 0;
    bids_.clear();
    for (std::uint32_t i = 0; i < seen.size(); ++i) {
      const std::size_t size = size_of(items_[i], seen[i].place);
      (items_[i].promised ? fixed : wanted) += size;
      if (!items_[i].promised && size > 0) bids_.push_back({i, size, seen[i].waited});
    }
    if (fixed + wanted <= bytes) return;

    for (Bid& bid : bids_) weigh(seen[bid.place].place, bid);
    fixed += set_size;
    ration(bids_, std::max(bytes - std::min(fixed, bytes), least_rationed_bytes));
    for (const Bid& bid : bids_) items_[bid.place].deferred = !bid.granted;
  }

  void weigh(std::uint32_t place, Bid& bid) const {
    bid.changed = items_[bid.place].changed();
    if (self_ == nullptr) return;
    bid.distance = std::sqrt(squared_distance_to(place)) / 1000;
    bid.in_reach = in_reach(place);
  }

  void tell(const Item& item, std::uint32_t place, std::size_t row, wire::SnapshotWriter& out) {
    const EntityBaseline& now = item.now;
    if (item.before == nullptr) {
      out.enter(tick_snapshot_->entities()[place].archetype, tick_snapshot_->name_of(now.id),
                now.pose, tick_snapshot_->condition(place));
    } else {
      out.move(row, item.before->pose, now.pose);
      if (item.changed()) tell_change(item, place, out);
    }
    if (item.has_properties())
      wire::append_message(out.fields(), v1::Snapshot::kPropertiesFieldNumber,
                           properties_of(place));
  }

  void tell_change(const Item& item, std::uint32_t place, wire::SnapshotWriter& out) const {
    if (tick_snapshot_->only_hurt_since(place, item.before->condition)) {
      out.change_health(item.now.id, tick_snapshot_->entities()[place].health);
    } else {
      out.change(tick_snapshot_->condition(place));
    }
  }

  const TickSnapshot* tick_snapshot_ = nullptr;
  const EntityView* self_ = nullptr;
  Length own_reach_;
  bool climbs_ = false;
  std::vector<std::uint32_t> waits_;
  std::vector<Item> items_;  ///< One for each in sight.
  std::vector<Bid> bids_;
  v1::Properties properties_;
};

}  // namespace

void write_entity_delta(const TickSnapshot& tick_snapshot, const EntityView* self,
                        std::span<Seen> seen, const Baselines& sent, std::size_t bytes,
                        wire::SnapshotWriter& out, std::vector<EntityBaseline>& known) {
  static thread_local EntityDelta delta;
  delta.write(tick_snapshot, self, seen, sent, bytes, out, known);
}

}  // namespace riposte
