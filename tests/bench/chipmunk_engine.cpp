// Chipmunk's spatial hash, used directly, with no space or bodies round it.
#include <chipmunk/chipmunk.h>

#include "bench/engine.hpp"

namespace riposte::bench {
namespace {

cpBB box_of(void* object) {
  const auto& disc = *static_cast<const Disc*>(object);
  return cpBBNew(disc.x - disc.radius, disc.z - disc.radius, disc.x + disc.radius,
                 disc.z + disc.radius);
}

class ChipmunkEngine final : public Engine {
 public:
  ChipmunkEngine(const Workload& workload, int cell, int buckets_per_body)
      : workload_(workload),
        hash_(cpSpaceHashNew(cell, buckets_per_body * static_cast<int>(workload.discs().size()),
                             box_of, nullptr)) {
    for (const Disc& disc : workload.discs()) {
      // Chipmunk only hands the pointer back.
      cpSpatialIndexInsert(hash_.get(), const_cast<Disc*>(&disc), id_of(&disc));
    }
  }

  void update(SimdBuffer<PairKey>& pairs) override {
    pairs.clear();
    auto on_pair = [&](void* first, void* second) {
      const std::uint32_t a = id_of(first);
      const std::uint32_t b = id_of(second);
      if (workload_.boxes_touch(a, b)) pairs.push_back(pair_key(a, b));
    };
    cpSpatialIndexReindexQuery(hash_.get(), call<decltype(on_pair)>, &on_pair);
  }

  void find_hits(const PlacedArea& area, SimdBuffer<std::uint32_t>& hits) override {
    hits.clear();
    const Bounds bounds = area.bounds();
    const cpBB box =
        cpBBNew(static_cast<cpFloat>(bounds.min_x), static_cast<cpFloat>(bounds.min_z),
                static_cast<cpFloat>(bounds.max_x), static_cast<cpFloat>(bounds.max_z));
    auto on_body = [&](void* /*query*/, void* object) {
      if (cpBBIntersects(box, box_of(object)) == cpFalse) return;
      if (workload_.hits(area, id_of(object))) hits.push_back(id_of(object));
    };
    cpSpatialIndexQuery(hash_.get(), nullptr, box, call<decltype(on_body)>, &on_body);
  }

 private:
  template <class Callback>
  static cpCollisionID call(void* first, void* second, cpCollisionID id, void* callback) {
    (*static_cast<Callback*>(callback))(first, second);
    return id;
  }

  std::uint32_t id_of(const void* object) const {
    return static_cast<std::uint32_t>(static_cast<const Disc*>(object) - workload_.discs().data());
  }

  struct Free {
    void operator()(cpSpatialIndex* index) const { cpSpatialIndexFree(index); }
  };

  const Workload& workload_;
  std::unique_ptr<cpSpatialIndex, Free> hash_;
};

}  // namespace

std::unique_ptr<Engine> make_chipmunk(const Workload& workload, int cell, int buckets_per_body) {
  return std::make_unique<ChipmunkEngine>(workload, cell, buckets_per_body);
}

}  // namespace riposte::bench
