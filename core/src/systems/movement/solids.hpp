// Keeps solid entities from walking into each other. Two that both walk may each close half of the
// gap between them, so the order in which they move decides nothing.
#pragma once

#include <span>
#include <vector>

#include "broadphase/grid.hpp"
#include "systems/step.hpp"

namespace riposte {

class Solids {
 public:
  explicit Solids(const Kernels& kernels) : grid_(kernels) {}

  /// Before anyone moves.
  void survey(const Step& step);

  /// A goal near the one given, which goes round the entity's neighbours.
  [[nodiscard]] Position steer(Slot slot, Position start, Position goal) const;
  [[nodiscard]] bool allow(Slot slot, Position start, Position end) const;

 private:
  /// How far an entity may go towards one neighbour during this tick.
  struct Constraint {
    Slot slot = 0;
    Vec toward;
    double room = 0;
  };

  void constrain(Slot slot, Slot neighbour, const Step& step);
  [[nodiscard]] std::span<const Constraint> constraints_of(Slot slot) const;

  Grid grid_;
  std::vector<Disc> discs_;
  std::vector<Slot> slots_;  ///< For each disc.
  Column<PairKey> pairs_;
  std::vector<Constraint> constraints_;
};

}  // namespace riposte
