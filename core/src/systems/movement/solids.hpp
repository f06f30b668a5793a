// Keeps solid entities from walking into each other. Two that both walk may each close half of the
// gap between them, so the order in which they move decides nothing. Where too many
// are close, as in a pile, each heeds only its nearest few.
#pragma once

#include <vector>

#include "broadphase/pair_search.hpp"
#include "state/slot_buckets.hpp"
#include "systems/step.hpp"

namespace riposte {

class Solids {
 public:
  explicit Solids(const Kernels& kernels) : grid_(kernels) {}

  /// Before anyone moves.
  void survey(const Step& step);

  [[nodiscard]] bool constrains_any() const { return !constraints_.slots().empty(); }
  [[nodiscard]] bool constrains(Slot slot) const { return constraints_.contains(slot); }
  /// Calls `visit(slot, direction)` for each chaser that should make room for those that it
  /// overlaps.
  void for_each_squeezed(const auto& visit) const {
    for (const Obstacle& one : obstacles_) {
      if (one.way_out != GroundPoint{})
        visit(one.slot, Vec{real(one.way_out.x), real(one.way_out.z)});
    }
  }
  /// A goal near the one given, which goes round the entity's neighbours.
  [[nodiscard]] Position steer(Slot slot, Position start, Position goal) const;
  /// `slack` is how far it may overstep.
  [[nodiscard]] bool allow(Slot slot, Position start, Position end, double slack = 1) const;
  /// The way to the neighbour that most hinders that move, but for any that stands on its
  /// destination.
  [[nodiscard]] std::optional<Vec> hindrance(Slot slot, Position start, Position goal,
                                             Position destination) const;

 private:
  struct Obstacle {
    Slot slot = 0;
    Position at;
    Hull hull;
    bool walks = false;
    Vec course;  ///< To its next waypoint, if it follows a path.
    bool jammed = false;
    bool chases = false;
    GroundPoint way_out;  ///< Of those that a chaser has squeezed into. Whole, so that order
                          ///< decides nothing.
  };

  /// How far an entity may go towards one neighbour during this tick.
  struct Constraint {
    Slot slot = 0;
    std::uint32_t other = 0;  ///< Its place among the obstacles.
    Vec toward;
    double room = 0;
  };

  void constrain_all(const Step& step);
  void constrain(Obstacle& walker, const Obstacle& other);

  bool frees_the_trapped_ = false;
  Grid grid_;
  std::vector<Disc> discs_;
  std::vector<Obstacle> obstacles_;  ///< For each disc.
  PairSearch search_;
  SimdBuffer<PairKey> pairs_;
  SimdBuffer<Constraint> unsorted_;
  SlotBuckets<Constraint> constraints_;
};

}  // namespace riposte
