#include "replication/replicator.hpp"

#include <algorithm>

#include "base/prefetch.hpp"
#include "replication/entity_delta.hpp"
#include "replication/hazard_delta.hpp"
#include "riposte/v1/session.pb.h"
#include "wire/framing.hpp"
#include "wire/geometry.hpp"
#include "wire/kit.hpp"

namespace riposte {
namespace {

/// Hazards can have whatever this leaves for each entity in sight.
constexpr std::size_t usual_entity_bytes = 16;

}  // namespace

void Replicator::restart(std::uint64_t parcel) {
  sent_ = Baselines(parcel);
  for (Seen& seen : interest_.seen()) seen.waited = 0;
}

void Replicator::prefetch_state() const {
  interest_.prefetch_lists();
  prefetch(sent_.baseline().rows);
}

void Replicator::append_kit(const TickSnapshot& snapshot, std::string& out) {
  if (interest_.is_spectator()) return;
  const Interest::Observer& self = interest_.observers().front();
  if (self.slot != no_slot && snapshot.stamps(self.slot).kit > kit_read_) {
    static thread_local Kit kit;
    kit_read_ = snapshot.number();
    snapshot.world().read_kit(self.id, kit);
    if (kit != kit_) {
      kit_ = kit;
      ++kit_version_;
    }
  }
  if (kit_version_ == sent_.baseline().kit_version) return;
  static thread_local v1::Kit message;
  message.Clear();
  wire::encode(kit_, message);
  wire::append_message(out, v1::Update::kKitFieldNumber, message);
}

void Replicator::append_changes(const TickSnapshot& snapshot, std::uint64_t parcel,
                                std::size_t bytes, std::string& out) {
  static thread_local Baseline next;
  static thread_local wire::SnapshotWriter writer;
  const Baseline& baseline = sent_.baseline();
  next.serial = sent_.latest().serial + 1;
  wire::append_number(out, v1::Update::kSerialFieldNumber, next.serial);
  wire::append_number(out, v1::Update::kTickFieldNumber, wire::number(snapshot.world().tick()));
  append_kit(snapshot, out);
  if (baseline.walls_version != snapshot.walls_version()) out += snapshot.walls();
  next.kit_version = kit_version_;
  next.walls_version = snapshot.walls_version();
  next.parcel = parcel;

  const std::size_t left = bytes - std::min(out.size(), bytes);
  const std::size_t for_hazards =
      std::max(left / 3, left - std::min(usual_entity_bytes * (interest_.seen().size() + 4), left));
  write_hazard_delta(snapshot, interest_, baseline, for_hazards, writer.fields(), next);
  write_entity_delta(snapshot, interest_, sent_,
                     left - std::min(writer.fields().size(), for_hazards), writer, next);
  writer.finish(baseline.serial, out);
  sent_.add(next);
}

}  // namespace riposte
