#include "control/request_reader.hpp"

#include <array>
#include <cmath>

#include "text/text.hpp"
#include "transport/address.hpp"

namespace riposte {
namespace {

constexpr std::size_t max_wall_name_bytes = 128;

/// A shape's sizes. One that is given and never asked for is a mistake.
class ShapeSizes {
 public:
  ShapeSizes(RequestReader& reader, std::string part) : reader_(reader), part_(std::move(part)) {}

  void offer(std::string_view name, bool given, double value = 0) {
    if (given) unused_.emplace_back(name, value);
  }
  double take(std::string_view name, bool required = true) {
    const auto found =
        std::ranges::find(unused_, name, [](const auto& size) { return size.first; });
    if (found == unused_.end()) {
      if (required) reader_.fail(path_to(name), "is missing");
      return 0;
    }
    const double value = found->second;
    unused_.erase(found);
    return std::abs(value) <= 1e6 ? value : reader_.number(path_to(name), value, 1e6);
  }
  Length length(std::string_view name, bool required = true) {
    return metres(take(name, required));
  }

  /// Which of them it is. Capitals do not matter, as in a game file.
  template <std::size_t count>
  std::optional<std::size_t> choose(std::string_view field, const std::string& word,
                                    const std::array<std::string_view, count>& words) {
    const auto found = look_up(field, lower_case(word), words);
    if (word.empty()) reader_.fail(path_to(field), "is missing");
    if (!found) reader_.fail(path_to(field), found.error());
    return found ? std::optional<std::size_t>(*found) : std::nullopt;
  }

  void finish(const std::string& shape) {
    if (!unused_.empty())
      reader_.fail(path_to(unused_.front().first), "is no part of a " + printable(shape));
  }

 private:
  [[nodiscard]] std::string path_to(std::string_view name) const {
    return part_ + "." + std::string(name);
  }

  RequestReader& reader_;
  std::string part_;
  std::vector<std::pair<std::string_view, double>> unused_;
};

Polygon polygon_of(const v1::AreaSpec& spec, RequestReader& reader) {
  Polygon polygon;
  for (const v1::AreaSpec::Corner& point : spec.points()) {
    const Corner corner{reader.length("area.points", point.right()),
                        reader.length("area.points", point.forward())};
    if (polygon.points.empty() || corner != polygon.points.back()) polygon.points.push_back(corner);
  }
  // Many tools close a ring by repeating its first point.
  if (polygon.points.size() > 1 && polygon.points.front() == polygon.points.back())
    polygon.points.pop_back();
  return polygon;
}

AreaShape shape_of(const v1::AreaSpec& spec, ShapeSizes& sizes, RequestReader& reader) {
  static constexpr std::array<std::string_view, 8> shapes{
      "circle", "sector", "triangle", "rect", "capsule", "polygon", "ray", "sphere"};
  switch (sizes.choose("shape", spec.shape(), shapes).value_or(0)) {
    case 0: return Circle{sizes.length("radius"), sizes.length("inner_radius", false)};
    case 1:
      return Sector{sizes.length("radius"), degrees(sizes.take("angle")),
                    sizes.length("inner_radius", false)};
    case 2: return Triangle{sizes.length("side"), degrees(sizes.take("angle"))};
    case 3: return Rect{sizes.length("length"), sizes.length("width")};
    case 4: return Capsule{sizes.length("length"), sizes.length("radius")};
    case 6: return Ray{sizes.length("length"), sizes.length("radius", false)};
    case 7: return Sphere{sizes.length("radius")};
    default: sizes.take("points"); return polygon_of(spec, reader);
  }
}

}  // namespace

void RequestReader::fail(std::string_view field, std::string text, std::string code) {
  if (!problem) problem = Problem{std::move(code), std::string(field), std::move(text)};
}

void RequestReader::fail(std::string_view field, UnknownName unknown) {
  if (!problem)
    problem =
        Problem{"invalid", std::string(field), std::move(unknown.text), std::move(unknown.hint)};
}

void RequestReader::add(std::string_view part, const std::vector<Flaw>& flaws) {
  if (!flaws.empty())
    fail(fmt::format("{}{}{}", part, part.empty() ? "" : ".", flaws.front().field),
         flaws.front().problem);
}

double RequestReader::number(std::string_view field, double value, double limit) {
  if (std::abs(value) <= limit) return value;
  fail(field, fmt::format("must be from -{0} to {0}, not {1}", limit, value));
  return 0;
}

Angle RequestReader::yaw(std::string_view field, double value) {
  return normalized(degrees(std::fmod(number(field, value, 1e15), 360)));
}

referee::Time RequestReader::time(std::string_view field, double milliseconds) {
  return referee::Time(std::llround(number(field, milliseconds, 1e15) * 1000));
}

std::optional<Position> RequestReader::position(std::string_view field, const Doubles& value) {
  if (value.size() == 3)
    return Position{length(field, value[0]), length(field, value[1]), length(field, value[2])};
  if (!value.empty()) fail(field, fmt::format("must be [x, y, z], not a list of {}", value.size()));
  return std::nullopt;
}

std::optional<Duration> RequestReader::duration(std::string_view field, const std::string& value) {
  if (value.empty()) return std::nullopt;
  const auto parsed = parse_duration(value);
  if (!parsed) fail(field, parsed.error());
  return parsed.value_or(Duration{});
}

std::vector<GroundPoint> RequestReader::spots(std::string_view field, const Spots& value) {
  std::vector<GroundPoint> points;
  for (const v1::Spot& spot : value)
    points.push_back({length(field, spot.x()), length(field, spot.z())});
  return points;
}

Area RequestReader::area(const v1::AreaSpec& spec) {
  ShapeSizes sizes(*this, "area");
  sizes.offer("radius", spec.has_radius(), spec.radius());
  sizes.offer("inner_radius", spec.has_inner_radius(), spec.inner_radius());
  sizes.offer("angle", spec.has_angle(), spec.angle());
  sizes.offer("side", spec.has_side(), spec.side());
  sizes.offer("length", spec.has_length(), spec.length());
  sizes.offer("width", spec.has_width(), spec.width());
  sizes.offer("points", !spec.points().empty());
  Area area{shape_of(spec, sizes, *this), position("area.at", spec.at()).value_or(Position{}),
            yaw("area.yaw", spec.yaw())};
  sizes.finish(spec.shape());

  if (spec.height().size() == 2) {
    area.height = {length("area.height", spec.height(0)), length("area.height", spec.height(1))};
  } else if (!spec.height().empty()) {
    fail("area.height", "must be [low, high]");
  }
  area.pitch = degrees(number("area.pitch", spec.pitch(), 1e6));
  static constexpr std::array<std::string_view, 2> tests{"any", "center"};
  if (!spec.test().empty() && sizes.choose("test", spec.test(), tests) == 1)
    area.test = HitTest::center;
  return area;
}

BodyShape RequestReader::body(const v1::BodySpec& spec, const std::string& path, Position at) {
  ShapeSizes sizes(*this, path);
  sizes.offer("radius", spec.has_radius(), spec.radius());
  sizes.offer("height", spec.has_height(), spec.height());
  sizes.offer("size", !spec.size().empty());
  sizes.offer("to", !spec.to().empty());
  static constexpr std::array<std::string_view, 4> shapes{"point", "cylinder", "box", "capsule"};
  const auto kind = sizes.choose("shape", spec.shape(), shapes);
  BodyShape shape;
  if (kind == 1) shape = Cylinder{sizes.length("radius"), sizes.length("height")};
  if (kind == 2) {
    sizes.take("size");
    const auto [x, y, z] = position(path + ".size", spec.size()).value_or(Position{});
    shape = Box{x, y, z};
  }
  if (kind == 3) {
    sizes.take("to", false);
    const Position to = position(path + ".to", spec.to()).value_or(at);
    shape = CapsuleBody{sizes.length("radius"), {to.x - at.x, to.y - at.y, to.z - at.z}};
  }
  sizes.finish(spec.shape());
  return shape;
}

Wall RequestReader::wall(const v1::Item::SetWall& spec) {
  if (spec.name().empty() || spec.name().size() > max_wall_name_bytes)
    fail("name", "must be 1 to 128 bytes long");
  Wall wall{.points = spots("points", spec.points()),
            .thickness = length("thickness", spec.thickness()),
            .name = spec.name()};
  if (spec.has_base() || spec.has_height()) wall.base = length("base", spec.base());
  if (spec.has_height()) wall.top = wall.base + length("height", spec.height());
  add("", check(wall));
  return wall;
}

journal::Redirect RequestReader::server(const std::string& field, const v1::ServerAddress& spec) {
  const auto check_address = [&](const std::string& name, const std::string& text,
                                 bool takes_path) {
    if (text.empty()) return;
    if (text.size() > 512 || printable(text) != text || !parse_server_address(text, takes_path))
      fail(field + "." + name,
           takes_path ? "must be HOST:PORT or HOST:PORT/PATH" : "must be HOST:PORT");
  };
  check_address("address", spec.address(), false);
  check_address("web_address", spec.web_address(), true);
  return {spec.address(), spec.web_address()};
}

std::string item_path(int index) { return fmt::format("items.{}", index); }

std::string action_of(const v1::Item& item) {
  const auto* field = v1::Item::descriptor()->FindFieldByNumber(item.action_case());
  return field != nullptr ? field->name() : "";
}

}  // namespace riposte
