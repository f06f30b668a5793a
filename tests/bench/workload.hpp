// The collision workload: seeded bodies that never stop moving, and the casts made among them.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "base/random.hpp"
#include "broadphase/level.hpp"
#include "geometry/placed_area.hpp"

namespace riposte::bench {

enum class Layout : std::uint8_t {
  field,  ///< Spread evenly, one body to 25 m².
  siege,  ///< Half in crowds of 500 at one to 1 m², and the rest as in a field.
  towns,  ///< Four sieges, hundreds of kilometres apart.
};

std::string_view name_of(Layout layout);

/// Millimetres a tick.
struct Velocity {
  std::int32_t x = 0;
  std::int32_t z = 0;
};

/// Cylinders of radius 0.3 to 0.8 m, one in 200 of them a boss of 5 m, at 6 m/s and 30 Hz.
/// Each bounces within its own crowd or field, so the scene keeps its density for any length of
/// run.
class Workload {
 public:
  Workload(Layout layout, std::size_t bodies);

  void move();
  /// One for every ten bodies on each tick: a sector, a rect, a triangle or a circle, at any body.
  void draw_casts(std::vector<PlacedArea>& casts);

  [[nodiscard]] std::span<const Disc> discs() const { return discs_; }
  [[nodiscard]] std::span<const Area> areas() const { return areas_; }
  [[nodiscard]] Velocity velocity(std::size_t id) const { return velocities_[id]; }

  /// The exact test, which is the same for every engine.
  [[nodiscard]] bool hits(const PlacedArea& area, std::uint32_t id) const {
    const Disc& disc = discs_[id];
    const Body body{Cylinder{Length(disc.radius), Length(1800)},
                    {Length(disc.x), {}, Length(disc.z)}};
    return area.judge(body).hit;
  }

  [[nodiscard]] bool boxes_touch(std::uint32_t a, std::uint32_t b) const {
    const Disc& first = discs_[a];
    const Disc& second = discs_[b];
    return std::max(std::abs(first.x - second.x), std::abs(first.z - second.z)) <=
           first.radius + second.radius;
  }

 private:
  /// A square that bodies bounce within.
  struct Pen {
    std::int32_t x = 0;
    std::int32_t z = 0;
    std::int32_t side = 0;
  };

  void add_town(std::size_t bodies, bool crowded, std::int32_t x, std::int32_t z);
  void fill(Pen pen, std::size_t bodies);
  void shuffle();
  std::int32_t draw(std::int32_t low, std::int32_t high);

  Random random_{2026};
  std::vector<Disc> discs_;
  std::vector<Velocity> velocities_;
  std::vector<std::uint16_t> pen_of_;
  std::vector<Pen> pens_;
  std::array<Area, 4> areas_{Area{Sector{8_m, 90_deg}}, Area{Rect{12_m, 3_m}},
                             Area{Triangle{8_m, 60_deg}}, Area{Circle{5_m}}};
  std::vector<Pose> casters_;
};

}  // namespace riposte::bench
