#include "bench/workload.hpp"

#include <cmath>

namespace riposte::bench {
namespace {

constexpr std::size_t crowd_size = 500;
constexpr double stride = 6000.0 / 30;

std::int32_t side_for(std::size_t bodies, double square_metres_each) {
  return metres(std::sqrt(static_cast<double>(bodies) * square_metres_each)).count;
}

void bounce(std::int32_t& at, std::int32_t& velocity, std::int32_t low, std::int32_t side) {
  const bool leaving =
      static_cast<std::uint32_t>(at + velocity - low) > static_cast<std::uint32_t>(side);
  if (leaving) velocity = -velocity;
  at += velocity;
}

}  // namespace

std::string_view name_of(Layout layout) {
  return std::array{"field", "siege", "towns"}[static_cast<std::size_t>(layout)];
}

Workload::Workload(Layout layout, std::size_t bodies) {
  if (layout == Layout::towns) {
    for (int town = 0; town < 4; ++town) {
      add_town(bodies / 4, true, draw(-900'000'000, 900'000'000), draw(-900'000'000, 900'000'000));
    }
  } else {
    add_town(bodies, layout == Layout::siege, 0, 0);
  }
  shuffle();
}

void Workload::add_town(std::size_t bodies, bool crowded, std::int32_t x, std::int32_t z) {
  const std::size_t crowds = crowded ? bodies / 2 / crowd_size : 0;
  const std::size_t spread = bodies - (crowds * crowd_size);
  const std::int32_t side = side_for(spread, 25);
  const std::int32_t crowd_side = side_for(crowd_size, 1);
  fill({x, z, side}, spread);
  for (std::size_t i = 0; i < crowds; ++i) {
    fill({x + draw(0, side - crowd_side), z + draw(0, side - crowd_side), crowd_side}, crowd_size);
  }
}

void Workload::fill(Pen pen, std::size_t bodies) {
  for (std::size_t i = 0; i < bodies; ++i) {
    const std::int32_t radius = discs_.size() % 200 == 0 ? 5000 : draw(300, 800);
    const Position at{Length(pen.x + draw(0, pen.side)), {}, Length(pen.z + draw(0, pen.side))};
    discs_.push_back(disc_at(at, radius, false, {1, 1}));
    const Vec way = rotation(Angle(draw(0, 35'999))).forward() * stride;
    velocities_.push_back({static_cast<std::int32_t>(std::lround(way.x)),
                           static_cast<std::int32_t>(std::lround(way.z))});
    pen_of_.push_back(static_cast<std::uint16_t>(pens_.size()));
  }
  pens_.push_back(pen);
}

// In a real game, neighbours in space are not neighbours in memory.
void Workload::shuffle() {
  for (std::size_t i = discs_.size(); i > 1; --i) {
    const auto other = static_cast<std::size_t>(draw(0, static_cast<std::int32_t>(i) - 1));
    std::swap(discs_[i - 1], discs_[other]);
    std::swap(velocities_[i - 1], velocities_[other]);
    std::swap(pen_of_[i - 1], pen_of_[other]);
  }
}

void Workload::move() {
  for (std::size_t i = 0; i < discs_.size(); ++i) {
    const Pen pen = pens_[pen_of_[i]];
    bounce(discs_[i].x, velocities_[i].x, pen.x, pen.side);
    bounce(discs_[i].z, velocities_[i].z, pen.z, pen.side);
  }
}

void Workload::draw_casts(std::vector<PlacedArea>& casts) {
  casters_.resize(discs_.size() / 10);
  for (Pose& pose : casters_) {
    const Disc& caster =
        discs_[static_cast<std::size_t>(draw(0, static_cast<std::int32_t>(discs_.size()) - 1))];
    pose = {{Length(caster.x), {}, Length(caster.z)}, Angle(draw(0, 35'999))};
  }
  casts.clear();
  for (const Pose& pose : casters_) casts.emplace_back(areas_[casts.size() % areas_.size()], pose);
}

std::int32_t Workload::draw(std::int32_t low, std::int32_t high) {
  const auto choices = static_cast<std::uint64_t>(std::int64_t{high} - low + 1);
  return static_cast<std::int32_t>(
      low + static_cast<std::int64_t>(((random_.next() >> 32U) * choices) >> 32U));
}

}  // namespace riposte::bench
