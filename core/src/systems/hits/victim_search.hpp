// Finds the colliders that a strike may hit, within the tick's budget. Once that is spent, a search
// finds only its share: the nearest hurtboxes on the sides that its strike affects.
#pragma once

#include <map>

#include "broadphase/point_tree.hpp"
#include "systems/hits/search_budget.hpp"
#include "systems/hits/strike_context.hpp"

namespace riposte {

class VictimSearch {
 public:
  void begin_tick(const Step& step);
  /// With the number of projectiles, areas and casts that may strike in it.
  void begin_round(std::size_t sources);
  /// Before each of those.
  void begin_source() { budget_.begin_source(); }

  /// As `RewindView::find_in` does.
  void find_in(const PlacedArea& area, const StrikeContext& context, const Step& step,
               SimdBuffer<std::uint32_t>& found) {
    if (rationed()) [[unlikely]] {
      find_nearest_in(area, context, step, found);
      return;
    }
    const std::size_t read = context.then.find_in(area, found);
    charge_for_finds(found.size());
    if (!rationed()) budget_.charge_near(context.then.grid(), area.bounds(), read);
  }
  /// At least every hurtbox that came within `range` of a line, in the time that
  /// `RewindView::moving` covers. They are in order, so an entity's come together.
  void find_along(Position from, Position to, Length range, const StrikeContext& context,
                  const Step& step, SimdBuffer<std::uint32_t>& found);
  /// When a body first touches one of those that `find_along` last found.
  std::optional<double> sweep(const Moving& body, const Moving& hurtbox, ColliderHandle handle,
                              const StrikeContext& context, const Step& step);

  [[nodiscard]] bool rationed() const { return budget_.rationed(); }
  void note_cut() { cut_ = true; }
  /// Whether a search has left any out, since the last call.
  bool take_cut() { return std::exchange(cut_, false); }

 private:
  void charge_for_finds(std::size_t found) {
    if (found > SearchBudget::few_colliders)
      budget_.charge(SearchBudget::tests_per_find * static_cast<std::int64_t>(found));
  }
  const PointTree& hurtboxes_of(const RewindView& then, const Step& step);
  void find_nearest(const PlacedArea& area, std::size_t most, const StrikeContext& context,
                    const Step& step, SimdBuffer<std::uint32_t>& found);
  void find_nearest_in(const PlacedArea& area, const StrikeContext& context, const Step& step,
                       SimdBuffer<std::uint32_t>& found);

  SearchBudget budget_;
  bool cut_ = false;
  Area along_;                       ///< What `find_along` last searched.
  std::int64_t rationed_tests_ = 0;  ///< For each sweep against what it found.
  std::map<Tick, PointTree> trees_;  ///< By frame, for this round. Groups stand for teams.
  std::vector<NearPoint> nearest_;
};

}  // namespace riposte
