#include "rules/numbers.hpp"

namespace riposte {
namespace {

/// Null if the shape has no such dimension.
template <class Shape>
std::int32_t* size_in(Shape& shape, Dimension dimension) {
  using enum Dimension;
  std::int32_t* size = nullptr;
  if constexpr (requires { shape.radius; }) size = dimension == radius ? &shape.radius.count : size;
  if constexpr (requires { shape.inner_radius; })
    size = dimension == inner_radius ? &shape.inner_radius.count : size;
  if constexpr (requires { shape.angle; }) size = dimension == angle ? &shape.angle.count : size;
  if constexpr (requires { shape.side; }) size = dimension == side ? &shape.side.count : size;
  if constexpr (requires { shape.length; }) size = dimension == length ? &shape.length.count : size;
  if constexpr (requires { shape.width; }) size = dimension == width ? &shape.width.count : size;
  return size;
}

void mend(Ray& ray) { ray.length = std::max(ray.length, Length{1}); }

template <class Shape>
void mend(Shape& shape) {
  for (const Dimension extent : {Dimension::radius, Dimension::angle, Dimension::side,
                                 Dimension::length, Dimension::width}) {
    if (std::int32_t* size = size_in(shape, extent)) *size = std::max(*size, 1);
  }
  if constexpr (requires { shape.inner_radius; })
    shape.inner_radius = std::min(shape.inner_radius, shape.radius - Length{1});
  if constexpr (std::is_same_v<Shape, Sector>) shape.angle = std::min(shape.angle, full_turn);
  if constexpr (std::is_same_v<Shape, Triangle>)
    shape.angle = std::min(shape.angle, half_turn - Angle{1});
}

}  // namespace

std::vector<Attribute> built_in_attributes() {
  return {{"max_health", 0},
          {"health", 0},
          {"missing_health", 0},
          {"speed", 0},
          {"attack_speed", 1},
          {"critical_chance", 0},
          {"critical_multiplier", 2},
          {"damage_dealt", 1},
          {"damage_taken", 1},
          {"healing_taken", 1},
          {"detection", 0}};
}

std::vector<double> usual_attributes(const Game& game) {
  std::vector<double> values;
  values.reserve(game.attributes.size());
  for (const Attribute& attribute : game.attributes) values.push_back(attribute.usual);
  return values;
}

void fill_base_attributes(const Archetype& archetype, std::span<const double> usual,
                          std::vector<double>& base) {
  base.assign(usual.begin(), usual.end());
  base[index_of(AttributeId::max_health)] = static_cast<double>(archetype.health.count);
  base[index_of(AttributeId::speed)] = archetype.speed.count / 1000.0;
  for (const auto& [attribute, value] : archetype.attributes) base[index_of(attribute)] = value;
}

double Numbers::with_ratios(double base, std::span<const Ratio> ratios) const {
  double sum = base;
  for (const Ratio& ratio : ratios) {
    const std::span<const double> attributes = ratio.of_target ? target : caster;
    if (ratio.expression) {
      sum += at_rank(ratio.per_point) * value_of(*ratio.expression);
    } else if (!attributes.empty()) {
      sum += at_rank(ratio.per_point) * attributes[index_of(ratio.attribute)];
    }
  }
  return sum;
}

Sizes Numbers::operator()(const ScaledArea& area) const {
  Sizes sizes{};
  for (const auto& [dimension, formula] : area.sizes)
    sizes[index_of(dimension)] = rounded(exactly(formula), max_size.count);
  return sizes;
}

Period Numbers::period(const Scaled<Duration>& time) const {
  const double milliseconds =
      std::clamp(exactly(time) / pace, 0.0, static_cast<double>(max_duration.count()));
  const Tick ticks = game.ticks(Duration(nearest_whole(milliseconds)));
  const double exact = milliseconds * game.tick_rate / 1000;
  // Nothing comes more than once in a tick.
  if (exact < 1) return {ticks};
  return {ticks,
          static_cast<std::int32_t>(nearest_whole((exact - static_cast<double>(ticks.count)) *
                                                  static_cast<double>(millionths)))};
}

bool is_zero(const Formula& formula) {
  return formula.ratios.empty() &&
         std::ranges::all_of(formula.base, [](double value) { return value == 0; });
}

Area resized(const ScaledArea& area, const Sizes& sizes) {
  Area result = area.area;
  for (const auto& scaled : area.sizes) {
    std::int32_t* size =
        std::visit([&](auto& shape) { return size_in(shape, scaled.first); }, result.shape);
    if (size != nullptr) *size = sizes[index_of(scaled.first)];
  }
  return result;
}

const Area& sized(const ScaledArea& area, const Sizes& sizes, Area& storage) {
  if (area.sizes.empty()) return area.area;
  storage = resized(area, sizes);
  std::visit([](auto& shape) { mend(shape); }, storage.shape);
  return storage;
}

}  // namespace riposte
