#include "config/shapes.hpp"

#include <algorithm>

namespace riposte {
namespace {

/// Reads an area's sizes: as constants, or through a reader that takes formulas too.
struct SizeReader {
  Fields& fields;
  const ReadSize& read_size;

  template <class Unit>
  void take(const std::optional<Node>& node, Dimension dimension, Unit& size) const {
    if (node && !(read_size && read_size(*node, dimension))) read(*node, size);
  }
};

void read_sizes(const SizeReader& sizes, Circle& circle) {
  sizes.take(sizes.fields.require("radius"), Dimension::radius, circle.radius);
  sizes.take(sizes.fields.find("inner_radius"), Dimension::inner_radius, circle.inner_radius);
}

void read_sizes(const SizeReader& sizes, Sector& sector) {
  sizes.take(sizes.fields.require("radius"), Dimension::radius, sector.radius);
  sizes.take(sizes.fields.require("angle"), Dimension::angle, sector.angle);
  sizes.take(sizes.fields.find("inner_radius"), Dimension::inner_radius, sector.inner_radius);
}

void read_sizes(const SizeReader& sizes, Triangle& triangle) {
  sizes.take(sizes.fields.require("side"), Dimension::side, triangle.side);
  sizes.take(sizes.fields.require("angle"), Dimension::angle, triangle.angle);
}

void read_sizes(const SizeReader& sizes, Rect& rect) {
  sizes.take(sizes.fields.require("length"), Dimension::length, rect.length);
  sizes.take(sizes.fields.require("width"), Dimension::width, rect.width);
}

void read_sizes(const SizeReader& sizes, Capsule& capsule) {
  sizes.take(sizes.fields.require("length"), Dimension::length, capsule.length);
  sizes.take(sizes.fields.require("radius"), Dimension::radius, capsule.radius);
}

void read_sizes(const SizeReader& sizes, Ray& ray) {
  sizes.take(sizes.fields.require("length"), Dimension::length, ray.length);
  sizes.take(sizes.fields.find("radius"), Dimension::radius, ray.radius);
}

void read_sizes(const SizeReader& sizes, Sphere& sphere) {
  sizes.take(sizes.fields.require("radius"), Dimension::radius, sphere.radius);
}

void read_lengths(const Node& node, std::string_view form, std::initializer_list<Length*> lengths) {
  const auto* length = lengths.begin();
  for (const Node& part : node.items(lengths.size(), form)) read(part, **length++);
}

void read_sizes(const SizeReader& sizes, Polygon& polygon) {
  const auto points = sizes.fields.require("points");
  if (!points) return;
  for (const Node& point : points->items()) {
    Corner corner;
    read_lengths(point, "[right, forward]", {&corner.right, &corner.forward});
    if (polygon.points.empty() || corner != polygon.points.back()) polygon.points.push_back(corner);
  }
  // Many tools close a ring by repeating its first point.
  if (polygon.points.size() > 1 && polygon.points.front() == polygon.points.back())
    polygon.points.pop_back();
}

void read_sizes(Fields& /*fields*/, Point& /*point*/) {}

void read_sizes(Fields& fields, Cylinder& cylinder) {
  fields.require("radius", cylinder.radius);
  fields.require("height", cylinder.height);
}

void read_sizes(Fields& fields, Box& box) {
  if (const auto size = fields.require("size"))
    read_lengths(*size, "[x, y, z]", {&box.x, &box.y, &box.z});
}

void read_sizes(Fields& fields, CapsuleBody& capsule) { fields.require("radius", capsule.radius); }

/// It is written in the same frame as `at`, and kept as an offset.
void read_far_end(Fields& fields, Position at, CapsuleBody& capsule) {
  Position to = at;
  fields.get("to", to);
  const auto less = [](Length a, Length b) {
    const std::int64_t most = max_coordinate.count;
    return Length(
        static_cast<std::int32_t>(std::clamp(std::int64_t{a.count} - b.count, -most, most)));
  };
  capsule.to = {less(to.x, at.x), less(to.y, at.y), less(to.z, at.z)};
}

/// Returns whether it is known.
template <class Shape>
bool read_shape(Fields& fields, Shape& out,
                std::initializer_list<std::pair<std::string_view, std::optional<Shape>>> choices) {
  std::optional<Shape> chosen;
  if (const auto shape = fields.require("shape")) shape->choose(chosen, "shape", choices);
  if (!chosen) {
    fields.allow_others();
    fields.node().reading().give_up_on(fields.node().path());
    return false;
  }
  out = *chosen;
  return true;
}

}  // namespace

void read_pose(Fields& fields, Position& at, Angle& yaw) {
  fields.get("at", at);
  if (const auto found = fields.find("yaw")) read_yaw(*found, yaw);
}

void read_body(Fields& fields, Body& out) {
  fields.enter("body");
  if (read_shape(fields, out.shape,
                 {{"point", Point{}},
                  {"cylinder", Cylinder{}},
                  {"box", Box{}},
                  {"capsule", CapsuleBody{}}})) {
    std::visit([&](auto& shape) { read_sizes(fields, shape); }, out.shape);
  }
  if (auto* capsule = std::get_if<CapsuleBody>(&out.shape)) {
    fields.get("at", out.at);
    read_far_end(fields, out.at, *capsule);
  } else {
    read_pose(fields, out.at, out.yaw);
  }
}

void read(const Node& node, Area& out, const ReadSize& read_size) {
  Fields fields(node, "area");
  if (read_shape(fields, out.shape,
                 {{"circle", Circle{}},
                  {"sector", Sector{}},
                  {"triangle", Triangle{}},
                  {"rect", Rect{}},
                  {"capsule", Capsule{}},
                  {"polygon", Polygon{}},
                  {"ray", Ray{}},
                  {"sphere", Sphere{}}})) {
    std::visit([&](auto& shape) { read_sizes({fields, read_size}, shape); }, out.shape);
  }
  read_pose(fields, out.at, out.yaw);
  // Only here is a null no mistake. Elsewhere it may be a NaN, as JavaScript writes one.
  if (const auto height = fields.find("height"); height && !height->is<std::monostate>()) {
    HeightBand& band = out.height.emplace();
    read_lengths(*height, "[low, high]", {&band.low, &band.high});
  }
  fields.get("pitch", out.pitch);
  if (const auto test = fields.find("test")) {
    test->choose(out.test, "test", {{"any", HitTest::any}, {"center", HitTest::center}});
  }
  fields.finish();
}

void read(const Node& node, Body& out) {
  read_table(node, "body", [&](Fields& fields) { read_body(fields, out); });
}

}  // namespace riposte
