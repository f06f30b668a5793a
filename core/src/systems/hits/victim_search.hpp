// Finds the colliders that a strike may hit. In a pile, that work grows with the square of the
// crowd, even if all are allies. So once a tick has done much of it, each further search finds only
// its share: the nearest hurtboxes on the sides that its strike affects.
//
// What counts as work depends only on the world's state, and not on the grid or its kernels.
#pragma once

#include <map>

#include "broadphase/point_tree.hpp"
#include "systems/hits/strike_context.hpp"

namespace riposte {

class VictimSearch {
 public:
  void begin_tick(const Step& step);
  /// With the number of projectiles, areas and casts that may strike in it.
  void begin_round(std::size_t sources, const Step& step);

  /// As `RewindView::find_in` does.
  void find_in(const PlacedArea& area, const StrikeContext& context, const Step& step,
               Column<std::uint32_t>& found) {
    if (rationed()) [[unlikely]] {
      find_nearest_in(area, context, step, found);
      return;
    }
    context.then.find_in(area, found);
    charge(found.size());
  }
  /// At least every hurtbox that came within `range` of a line, in the time that
  /// `RewindView::moving` covers. They are in order, so an entity's come together.
  void find_along(Position from, Position to, Length range, const StrikeContext& context,
                  const Step& step, Column<std::uint32_t>& found);

  [[nodiscard]] bool rationed() const { return work_left_ < 0; }
  void note_cut() { cut_ = true; }
  /// Whether a search has left any out, since the last call.
  bool take_cut() { return std::exchange(cut_, false); }

 private:
  /// A search that finds no more is free, and no share is smaller.
  static constexpr std::size_t least_share = 64;

  void charge(std::size_t found) {
    if (found > least_share) work_left_ -= static_cast<std::int64_t>(found);
  }
  const PointTree& hurtboxes_of(const RewindView& then, const Step& step);
  void find_nearest(const PlacedArea& area, const StrikeContext& context, const Step& step,
                    Column<std::uint32_t>& found);
  void find_nearest_in(const PlacedArea& area, const StrikeContext& context, const Step& step,
                       Column<std::uint32_t>& found);

  std::int64_t work_left_ = INT64_MAX;
  std::size_t share_ = least_share;
  bool cut_ = false;
  std::map<Tick, PointTree> trees_;  ///< By frame, for this round. Groups stand for teams.
  std::vector<NearPoint> nearest_;
};

}  // namespace riposte
