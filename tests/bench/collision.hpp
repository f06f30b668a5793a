// The collision benchmarks: one tick of the workload, on each engine.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "bench/engine.hpp"

namespace riposte::bench {

/// Sums over a tick's results that do not depend on their order.
struct Digest {
  std::uint64_t hits = 0;
  std::uint64_t pairs = 0;
  std::uint64_t enters = 0;
  std::uint64_t exits = 0;
  bool operator==(const Digest&) const = default;
};

using MakeEngine = std::function<std::unique_ptr<Engine>(const Workload&)>;

class CollisionRun {
 public:
  CollisionRun(Layout layout, std::size_t bodies, const MakeEngine& make)
      : workload_(layout, bodies), engine_(make(workload_)) {}

  /// Moves every body, updates the index, finds the pairs with enters and exits, and casts.
  template <class OnHits>
  void tick(const OnHits& on_hits) {
    workload_.move();
    engine_->update(pairs_);
    tracker_.update(pairs_);
    workload_.draw_casts(casts_);
    for (std::size_t cast = 0; cast < casts_.size(); ++cast) {
      engine_->find_hits(casts_[cast], hits_);
      on_hits(cast, hits_);
    }
  }

  Digest digest_tick();
  [[nodiscard]] std::size_t pair_count() const { return pairs_.size(); }

 private:
  Workload workload_;
  std::unique_ptr<Engine> engine_;
  std::vector<PlacedArea> casts_;
  SimdBuffer<PairKey> pairs_;
  SimdBuffer<std::uint32_t> hits_;
  PairTracker tracker_;
};

/// Registers `collision/SCENE/BODIES/ENGINE` for each engine that is built in. With `sweep`, each
/// peer also runs under a range of other settings, to show that its own are its best.
void register_collision(bool sweep);

}  // namespace riposte::bench
