// Jolt's broadphase tree, used directly and in the way that suits this workload best: boxes are
// stretched along the velocity, only a body that leaves its box is looked up again, the list of
// candidate pairs is kept, and rebuilds are put off.
#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Body/BodyManager.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseQuadTree.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/RegisterTypes.h>

#include "bench/engine.hpp"

namespace riposte::bench {
namespace {

/// Jolt's registries, which must exist before any of its objects.
struct Runtime {
  Runtime() {
    JPH::RegisterDefaultAllocator();
    static JPH::Factory factory;
    JPH::Factory::sInstance = &factory;
    JPH::RegisterTypes();
  }
};

template <class Visit>
class Collector final : public JPH::CollideShapeBodyCollector {
 public:
  explicit Collector(Visit visit) : visit_(visit) {}
  void AddHit(const JPH::BodyID& body) override { visit_(body.GetIndex()); }

 private:
  Visit visit_;
};

/// A body's box in the tree. Its size is fixed, because a bounce changes no speed.
struct Stretched {
  std::int32_t x = 0;
  std::int32_t z = 0;
  std::int32_t slack_x = 0;
  std::int32_t slack_z = 0;
};

JPH::Vec3 to_jolt(std::int64_t x, std::int64_t y, std::int64_t z) {
  return {static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)};
}

class JoltEngine final : public Engine {
 public:
  JoltEngine(const Workload& workload, int lookahead, int rebuild_every)
      : workload_(workload), rebuild_every_(rebuild_every), moved_(workload.discs().size(), 1) {
    const auto count = static_cast<std::uint32_t>(workload.discs().size());
    layers_.MapObjectToBroadPhaseLayer(0, JPH::BroadPhaseLayer(0));
    bodies_.Init(count, 0, layers_);
    tree_.Init(&bodies_, layers_);
    for (std::uint32_t id = 0; id < count; ++id) add_body(id, lookahead);
    const int size = static_cast<int>(count);
    tree_.AddBodiesFinalize(escaped_.data(), size, tree_.AddBodiesPrepare(escaped_.data(), size));
    tree_.Optimize();
    renew_candidates();
  }

  void update(SimdBuffer<PairKey>& pairs) override {
    refit_escaped();
    if (++ticks_ % rebuild_every_ == 0) tree_.Optimize();
    renew_candidates();

    pairs.reset(candidates_.size());
    PairKey* out = pairs.data();
    for (const PairKey key : candidates_) {
      *out = key;
      out += static_cast<int>(workload_.boxes_touch(lesser_of(key), greater_of(key)));
    }
    pairs.keep_until(out);
  }

  void find_hits(const PlacedArea& area, SimdBuffer<std::uint32_t>& hits) override {
    hits.clear();
    const Bounds bounds = area.bounds();
    search({to_jolt(bounds.min_x, -1, bounds.min_z), to_jolt(bounds.max_x, 1, bounds.max_z)},
           [&](std::uint32_t id) {
             if (workload_.hits(area, id)) hits.push_back(id);
           });
  }

 private:
  template <class Visit>
  void search(const JPH::AABox& box, Visit visit) const {
    Collector collector(visit);
    tree_.CollideAABox(box, collector, {}, {});
  }

  void add_body(std::uint32_t id, int lookahead) {
    const Disc& disc = workload_.discs()[id];
    const Velocity velocity = workload_.velocity(id);
    // Starting each body at another place in its box spreads the escapes over the ticks.
    const int reach = lookahead / 2;
    const int ahead = (static_cast<int>(id) % ((2 * reach) + 1)) - reach;
    const Stretched box{disc.x + (velocity.x * ahead), disc.z + (velocity.z * ahead),
                        std::abs(velocity.x) * reach, std::abs(velocity.z) * reach};
    // Single precision holds whole millimetres up to 16 km; past that, the box grows to match.
    const std::int32_t rounding = std::max(std::abs(disc.x), std::abs(disc.z)) >> 22;
    const std::int32_t radius = disc.radius + rounding;
    const JPH::BodyCreationSettings settings(
        new JPH::BoxShape(to_jolt(radius + box.slack_x, 1, radius + box.slack_z), 0),
        to_jolt(box.x, 0, box.z), JPH::Quat::sIdentity(), JPH::EMotionType::Static, 0);
    JPH::Body* body = bodies_.AllocateBody(settings);
    bodies_.AddBody(body);
    boxes_.push_back(box);
    escaped_.push_back(body->GetID());
  }

  void refit_escaped() {
    for (std::uint32_t id = 0; id < boxes_.size(); ++id) {
      const Disc& disc = workload_.discs()[id];
      Stretched& box = boxes_[id];
      if (std::abs(disc.x - box.x) <= box.slack_x && std::abs(disc.z - box.z) <= box.slack_z)
        continue;
      const Velocity velocity = workload_.velocity(id);
      box.x = disc.x + (velocity.x < 0 ? -box.slack_x : box.slack_x);
      box.z = disc.z + (velocity.z < 0 ? -box.slack_z : box.slack_z);
      JPH::Body& body = *bodies_.GetBodies()[id];
      body.SetPositionAndRotationInternal(to_jolt(box.x, 0, box.z), JPH::Quat::sIdentity(), false);
      escaped_.push_back(body.GetID());
      moved_[id] = 1;
    }
    if (escaped_.empty()) return;
    tree_.NotifyBodiesAABBChanged(escaped_.data(), static_cast<int>(escaped_.size()), false);
  }

  void renew_candidates() {
    PairKey* kept = candidates_.data();
    for (const PairKey key : candidates_) {
      *kept = key;
      kept += 1 - (moved_[lesser_of(key)] | moved_[greater_of(key)]);
    }
    candidates_.keep_until(kept);

    for (const JPH::BodyID body : escaped_) {
      const std::uint32_t id = body.GetIndex();
      search(bodies_.GetBodies()[id]->GetWorldSpaceBounds(), [&](std::uint32_t other) {
        if (moved_[other] == 0 || other < id) candidates_.push_back(pair_key(id, other));
      });
    }
    for (const JPH::BodyID body : escaped_) moved_[body.GetIndex()] = 0;
    escaped_.clear();
  }

  const Workload& workload_;
  int rebuild_every_;
  int ticks_ = 0;
  JPH::BroadPhaseLayerInterfaceTable layers_{1, 1};
  JPH::BodyManager bodies_;
  JPH::BroadPhaseQuadTree tree_;
  std::vector<Stretched> boxes_;
  std::vector<JPH::BodyID> escaped_;
  std::vector<std::uint8_t> moved_;
  SimdBuffer<PairKey> candidates_;
};

}  // namespace

std::unique_ptr<Engine> make_jolt(const Workload& workload, int lookahead, int rebuild_every) {
  static const Runtime runtime;
  return std::make_unique<JoltEngine>(workload, lookahead, rebuild_every);
}

}  // namespace riposte::bench
