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
  /// A goal near the one given, which goes round the entity's neighbours.
  [[nodiscard]] Position steer(Slot slot, Position start, Position goal) const;
  [[nodiscard]] bool allow(Slot slot, Position start, Position end) const;

 private:
  struct Obstacle {
    Slot slot = 0;
    Position at;
    Hull hull;
    bool walks = false;
  };

  /// How far an entity may go towards one neighbour during this tick.
  struct Constraint {
    Slot slot = 0;
    Vec toward;
    double room = 0;
  };

  void constrain_all(const Step& step);
  void constrain(const Obstacle& walker, const Obstacle& other);

  Grid grid_;
  std::vector<Disc> discs_;
  std::vector<Obstacle> obstacles_;  ///< For each disc.
  PairSearch search_;
  Column<PairKey> pairs_;
  Column<Constraint> unsorted_;
  SlotBuckets<Constraint> constraints_;
};

}  // namespace riposte
