// The grid that the server runs, and the loop that tries everything against everything.
#include "bench/engine.hpp"
#include "broadphase/grid.hpp"

namespace riposte::bench {
namespace {

class GridEngine final : public Engine {
 public:
  GridEngine(const Workload& workload, const Kernels& kernels)
      : workload_(workload), grid_(kernels) {}

  void update(SimdBuffer<PairKey>& pairs) override {
    grid_.rebuild(workload_.discs());
    grid_.find_pairs(pairs);
  }

  void find_hits(const PlacedArea& area, SimdBuffer<std::uint32_t>& hits) override {
    grid_.query(area, {}, [&](std::uint32_t id) { return workload_.hits(area, id); }, hits);
  }

 private:
  const Workload& workload_;
  Grid grid_;
};

class NaiveEngine final : public Engine {
 public:
  explicit NaiveEngine(const Workload& workload) : workload_(workload) {}

  void update(SimdBuffer<PairKey>& pairs) override {
    pairs.clear();
    for (std::uint32_t a = 0; a < workload_.discs().size(); ++a) {
      for (std::uint32_t b = 0; b < a; ++b) {
        if (workload_.boxes_touch(a, b)) pairs.push_back(pair_key(a, b));
      }
    }
  }

  void find_hits(const PlacedArea& area, SimdBuffer<std::uint32_t>& hits) override {
    hits.clear();
    for (std::uint32_t id = 0; id < workload_.discs().size(); ++id) {
      if (workload_.hits(area, id)) hits.push_back(id);
    }
  }

 private:
  const Workload& workload_;
};

}  // namespace

std::unique_ptr<Engine> make_grid(const Workload& workload, const Kernels& kernels) {
  return std::make_unique<GridEngine>(workload, kernels);
}

std::unique_ptr<Engine> make_naive(const Workload& workload) {
  return std::make_unique<NaiveEngine>(workload);
}

}  // namespace riposte::bench
