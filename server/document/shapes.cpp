#include "document/shapes.hpp"

namespace riposte {
namespace {

void read_sizes(Fields& fields, Circle& circle) {
  fields.require("radius", circle.radius);
  fields.get("inner_radius", circle.inner_radius);
}

void read_sizes(Fields& fields, Sector& sector) {
  fields.require("radius", sector.radius);
  fields.require("angle", sector.angle);
  fields.get("inner_radius", sector.inner_radius);
}

void read_sizes(Fields& fields, Triangle& triangle) {
  fields.require("side", triangle.side);
  fields.require("angle", triangle.angle);
}

void read_sizes(Fields& fields, Rect& rect) {
  fields.require("length", rect.length);
  fields.require("width", rect.width);
}

void read_sizes(Fields& fields, Capsule& capsule) {
  fields.require("length", capsule.length);
  fields.require("radius", capsule.radius);
}

void read_lengths(const Node& node, std::string_view form, std::initializer_list<Length*> lengths) {
  const auto* length = lengths.begin();
  for (const Node& part : node.items(lengths.size(), form)) read(part, **length++);
}

void read_sizes(Fields& fields, Polygon& polygon) {
  const auto points = fields.require("points");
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

template <class Shape>
void read_shape(Fields& fields, Shape& out,
                std::initializer_list<std::pair<std::string_view, std::optional<Shape>>> choices) {
  std::optional<Shape> chosen;
  if (const auto shape = fields.require("shape")) shape->choose(chosen, "shape", choices);
  if (!chosen) {
    fields.allow_others();
    fields.node().reading().give_up_on(fields.node().path());
    return;
  }
  out = *chosen;
  std::visit([&](auto& sizes) { read_sizes(fields, sizes); }, out);
}

}  // namespace

void read_pose(Fields& fields, Position& at, Angle& yaw) {
  fields.get("at", at);
  if (const auto found = fields.find("yaw")) read_yaw(*found, yaw);
}

void read_body(Fields& fields, Body& out) {
  read_shape(fields, out.shape, {{"point", Point{}}, {"cylinder", Cylinder{}}, {"box", Box{}}});
  read_pose(fields, out.at, out.yaw);
}

void read(const Node& node, Area& out) {
  Fields fields(node);
  read_shape(fields, out.shape,
             {{"circle", Circle{}},
              {"sector", Sector{}},
              {"triangle", Triangle{}},
              {"rect", Rect{}},
              {"capsule", Capsule{}},
              {"polygon", Polygon{}}});
  read_pose(fields, out.at, out.yaw);
  if (const auto height = fields.find("height")) {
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
  read_table(node, [&](Fields& fields) { read_body(fields, out); });
}

}  // namespace riposte
