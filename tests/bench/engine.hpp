// A broadphase under test. Each is given the same workload, exact test and pair tracker.
#pragma once

#include <memory>
#include <vector>

#include "bench/workload.hpp"
#include "broadphase/kernels.hpp"
#include "broadphase/pair_tracker.hpp"

namespace riposte::bench {

class Engine {
 public:
  Engine() = default;
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  virtual ~Engine() = default;

  /// Catches up with the bodies, which have moved, and lists the pairs whose boxes touch.
  virtual void update(SimdBuffer<PairKey>& pairs) = 0;
  virtual void find_hits(const PlacedArea& area, SimdBuffer<std::uint32_t>& hits) = 0;
};

std::unique_ptr<Engine> make_grid(const Workload& workload, const Kernels& kernels);
std::unique_ptr<Engine> make_naive(const Workload& workload);

/// `cell` is in millimetres.
std::unique_ptr<Engine> make_chipmunk(const Workload& workload, int cell, int buckets_per_body);

/// A body's box covers `lookahead` ticks of its path, and the tree is rebuilt once in
/// `rebuild_every`.
std::unique_ptr<Engine> make_jolt(const Workload& workload, int lookahead, int rebuild_every);

}  // namespace riposte::bench
