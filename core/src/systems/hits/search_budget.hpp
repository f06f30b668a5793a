// Counts the work of a tick's searches for victims. In a pile, that grows with the square of the
// crowd, even if all are allies or every search misses. Once the tick's budget is spent, each cast,
// area and projectile has only a ration of its own.
//
// What counts as work depends only on the world's state, and not on the grid or its kernels.
#pragma once

#include <vector>

#include "broadphase/grid.hpp"

namespace riposte {

/// Its unit is one test of a collider.
class SearchBudget {
 public:
  static constexpr std::int64_t tests_per_find = 8;
  /// A search that comes near no more colliders is free, and no share is smaller.
  static constexpr std::size_t few_colliders = 64;

  /// With no `max_hits`, it never runs out.
  void begin_tick(std::optional<int> max_hits);
  /// With the number of casts, areas and projectiles that may strike in it.
  void begin_round(std::size_t sources);
  void begin_source() { ration_left_ = ration_; }

  [[nodiscard]] bool rationed() const { return left_ < 0; }
  /// How many colliders a rationed search may find, if each will take up to that many tests.
  [[nodiscard]] std::size_t share(std::int64_t tests_each) const {
    return std::min(share_, static_cast<std::size_t>(for_next_search() / tests_each));
  }
  /// What the next search may spend. Half of a ration stays for the source's later ones.
  [[nodiscard]] std::int64_t for_next_search() const {
    return std::max<std::int64_t>(ration_left_ / 2, 0);
  }
  /// Of the tick's budget.
  std::int64_t left();

  void charge(std::int64_t tests);
  /// For each collider whose box touches the bounds. There are at most `read` of them.
  void charge_near(const Grid& grid, const Bounds& bounds, std::size_t read) {
    if (read <= few_colliders) return;
    uncounted_.push_back({&grid, bounds});
    most_uncounted_ += static_cast<std::int64_t>(read);
    charge(0);
  }

 private:
  /// Counting costs more than the search did, so it waits until the budget might be spent.
  struct Uncounted {
    const Grid* grid = nullptr;
    Bounds bounds;
  };

  std::size_t max_hits_ = 0;
  std::int64_t left_ = INT64_MAX;
  std::vector<Uncounted> uncounted_;
  std::int64_t most_uncounted_ = 0;
  std::size_t share_ = few_colliders;
  std::int64_t ration_ = 0;
  std::int64_t ration_left_ = 0;
};

}  // namespace riposte
