#include "replication/replicator.hpp"

#include <algorithm>

#include "replication/entity_delta.hpp"
#include "replication/hazard_delta.hpp"
#include "riposte/v1/session.pb.h"
#include "wire/geometry.hpp"
#include "wire/kit.hpp"

namespace riposte {
namespace {

/// Hazards can have whatever this leaves for each entity in sight.
constexpr std::size_t usual_entity_bytes = 16;

}  // namespace

void Replicator::restart(std::uint64_t parcel) {
  sent_ = Baselines(parcel);
  std::ranges::fill(interest_.waits(), 0);
}

namespace {

void list_summons(std::span<const Interest::Observer> owned, const TickSnapshot& snapshot,
                  Kit& kit) {
  Kit own;
  for (const Interest::Observer& observer : owned) {
    if (observer.slot == no_slot) continue;
    const EntityView view = snapshot.entities().view(observer.slot);
    if (view.owner == EntityId::none) continue;
    if (view.commandable) snapshot.world().read_kit(view.id, own);
    kit.summons.push_back({view.id, view.commandable, std::exchange(own.skills, {})});
  }
}

}  // namespace

void Replicator::append_kit(const TickSnapshot& snapshot, wire::Writer& out) {
  if (const Slot self = interest_.self();
      self != no_slot && (snapshot.stamps(self).kit > kit_read_ ||
                          interest_.observers().size() + kit_.summons.size() > 1)) {
    static thread_local Kit kit;
    kit_read_ = snapshot.number();
    snapshot.world().read_kit(snapshot.entities().ids()[self], kit);
    list_summons(interest_.observers().subspan(1), snapshot, kit);
    if (kit != kit_) {
      kit_ = kit;
      ++kit_version_;
    }
  }
  if (kit_version_ == sent_.baseline().kit_version) return;
  static thread_local v1::Kit message;
  message.Clear();
  wire::encode(kit_, message);
  out.put_message(v1::Update::kKitFieldNumber, message);
}

void Replicator::append_changes(const TickSnapshot& snapshot, std::uint64_t parcel,
                                std::size_t bytes, wire::Writer& out) {
  const Baseline& baseline = sent_.baseline();
  std::unique_ptr<Baseline> next = Baselines::draft();
  next->serial = sent_.latest().serial + 1;
  out.put(v1::Update::kSerialFieldNumber, next->serial);
  out.put(v1::Update::kTickFieldNumber, wire::number(snapshot.world().tick()));
  append_kit(snapshot, out);
  if (baseline.walls_version != snapshot.walls_version()) out.append(snapshot.walls());
  next->kit_version = kit_version_;
  next->walls_version = snapshot.walls_version();
  next->parcel = parcel;

  const std::size_t left = bytes - std::min(out.size(), bytes);
  const std::size_t for_hazards =
      std::max(left / 3, left - std::min(usual_entity_bytes * (interest_.seen().size() + 4), left));
  out.put_nested(v1::Update::kSnapshotFieldNumber, [&] {
    const std::size_t start = out.size();
    write_hazard_delta(snapshot, interest_, baseline, for_hazards, out, *next);
    write_entity_delta(snapshot, interest_, sent_, left - std::min(out.size() - start, for_hazards),
                       out, *next);
    out.put(v1::Snapshot::kBaselineFieldNumber, baseline.serial);
  });
  sent_.add(std::move(next));
}

}  // namespace riposte
