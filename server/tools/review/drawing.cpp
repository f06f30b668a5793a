#include "tools/review/drawing.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include <fmt/format.h>

#include "base/match.hpp"
#include "game_file/id_names.hpp"
#include "tools/review/account.hpp"

namespace riposte::review {
namespace {

constexpr double width = 1100;
constexpr double map_size = 680;  ///< The map is a square at the left, and the key is beside it.
constexpr double top = 70;
constexpr double left = 20;
constexpr std::size_t most_listed = 14;

/// In metres.
struct Spot {
  double x = 0;
  double z = 0;
};
using Ring = std::vector<Spot>;

Spot spot_of(Position at) { return {in_metres(at.x), in_metres(at.z)}; }
double radians(Angle angle) { return in_degrees(angle) * std::numbers::pi / 180; }

void add_arc(Ring& ring, Spot center, double radius, double from, double to) {
  constexpr int steps = 72;
  for (int i = 0; i <= steps; ++i) {
    const double yaw = from + ((to - from) * i / steps);
    ring.push_back({center.x + (radius * std::sin(yaw)), center.z + (radius * std::cos(yaw))});
  }
}

std::vector<Ring> fan(Length outer, Length inner, Angle angle) {
  std::vector<Ring> rings(angle == full_turn && inner > Length{} ? 2 : 1);
  add_arc(rings.front(), {}, in_metres(outer), -radians(angle) / 2, radians(angle) / 2);
  if (angle != full_turn || inner > Length{})
    add_arc(rings.back(), {}, in_metres(inner), radians(angle) / 2, -radians(angle) / 2);
  return rings;
}

std::vector<Ring> rectangle(double half_width, double back, double front) {
  return {{{-half_width, back}, {half_width, back}, {half_width, front}, {-half_width, front}}};
}

std::vector<Ring> in_world(std::vector<Ring> rings, Position at, Angle yaw) {
  const double sin = std::sin(radians(yaw));
  const double cos = std::cos(radians(yaw));
  for (Ring& ring : rings) {
    for (Spot& spot : ring) {
      spot = {spot_of(at).x + (spot.x * cos) + (spot.z * sin),
              spot_of(at).z + (spot.z * cos) - (spot.x * sin)};
    }
  }
  return rings;
}

std::vector<Ring> outline_of(const Area& area) {
  constexpr double quarter = std::numbers::pi / 2;
  const auto rings = match(
      area.shape, [](Circle c) { return fan(c.radius, c.inner_radius, full_turn); },
      [](Sector s) { return fan(s.radius, s.inner_radius, s.angle); },
      [](Triangle t) {
        const Spot tip{in_metres(t.side) * std::sin(radians(t.angle) / 2),
                       in_metres(t.side) * std::cos(radians(t.angle) / 2)};
        return std::vector<Ring>{{{}, tip, {-tip.x, tip.z}}};
      },
      [](Rect r) { return rectangle(in_metres(r.width) / 2, 0, in_metres(r.length)); },
      [](Capsule c) {
        Ring ring;
        add_arc(ring, {0, in_metres(c.length)}, in_metres(c.radius), -quarter, quarter);
        add_arc(ring, {}, in_metres(c.radius), quarter, 3 * quarter);
        return std::vector<Ring>{ring};
      },
      [](const Polygon& polygon) {
        Ring ring;
        for (const Corner corner : polygon.points)
          ring.push_back({in_metres(corner.right), in_metres(corner.forward)});
        return std::vector<Ring>{ring};
      });
  return in_world(rings, area.at, area.yaw);
}

std::vector<Ring> outline_of(const Body& body) {
  const auto rings = match(
      body.shape, [](Point) { return fan(Length{60}, {}, full_turn); },
      [](Cylinder cylinder) { return fan(cylinder.radius, {}, full_turn); },
      [](Box box) {
        return rectangle(in_metres(box.x) / 2, -in_metres(box.z) / 2, in_metres(box.z) / 2);
      });
  return in_world(rings, body.at, body.yaw);
}

/// The text must already be printable.
std::string escaped(std::string_view text) {
  std::string out;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const std::string_view three = text.substr(i, 3);
    if (three == "\xEF\xBF\xBE" || three == "\xEF\xBF\xBF") {  // XML forbids these two.
      out += "\xEF\xBF\xBD";
      i += 2;
    } else if (text[i] == '<' || text[i] == '>' || text[i] == '&') {
      out += fmt::format("&#{};", static_cast<int>(text[i]));
    } else {
      out += text[i];
    }
  }
  return out;
}

const char* colour_of(Finding finding) {
  if (finding == Finding::hit) return "#c62828";
  return finding == Finding::missed || finding == Finding::shielded ? "#1565c0" : "#78909c";
}

class Drawing {
 public:
  explicit Drawing(Case found) : case_(std::move(found)) {
    // The range is drawn only where no area says more.
    std::vector<Evidence>& strikes = case_.strikes;
    const auto has_area = [](const Evidence& strike) {
      return strike.strike && !strike.areas.empty();
    };
    if (std::ranges::any_of(strikes, has_area))
      std::erase_if(strikes, [](const Evidence& strike) { return !strike.strike; });
    frame();
  }

  std::string draw() {
    out_ = fmt::format(
        R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {0} {1}" width="{0}" height="{1}" )"
        R"(font-family="sans-serif" font-size="13" fill="#263238">)"
        "\n<title>{2}</title>\n"
        R"(<rect width="{0}" height="{1}" fill="#fff"/>)"
        "\n",
        width, top + map_size + 20, escaped(headline_of(case_)));
    write(left, 30, headline_of(case_), R"(font-size="18" font-weight="bold")");
    write(left, 52,
          fmt::format("Result {} of {}, tick {}", case_.subject.sequence,
                      title_of(case_.subject.room), case_.subject.tick.count));
    out_ += fmt::format(R"(<svg x="{0}" y="{1}" width="{2}" height="{2}">)"
                        R"(<rect width="{2}" height="{2}" fill="#f5f7f8" stroke="#cfd8dc"/>)"
                        "\n",
                        left, top, map_size);
    draw_map();
    out_ += "</svg>\n";
    draw_key();
    return out_ + "</svg>\n";
  }

 private:
  void frame() {
    Spot least{1e9, 1e9};
    Spot most{-1e9, -1e9};
    const auto hold = [&](const std::vector<Ring>& rings) {
      for (const Spot spot : rings.front()) {
        least = {std::min(least.x, spot.x), std::min(least.z, spot.z)};
        most = {std::max(most.x, spot.x), std::max(most.z, spot.z)};
      }
    };
    if (case_.caster) hold(outline_of(*case_.caster));
    for (const Evidence& strike : case_.strikes) {
      for (const Area& area : strike.areas) hold(outline_of(area));
      for (const Nearby& nearby : strike.nearby) {
        hold(outline_of(nearby.seen));
        if (nearby.finding != Finding::gone) hold(outline_of(nearby.now));
      }
    }
    center_ = {(least.x + most.x) / 2, (least.z + most.z) / 2};
    scale_ = map_size / (1.2 * std::max({most.x - least.x, most.z - least.z, 4.0}));
  }

  [[nodiscard]] double x_of(Spot spot) const {
    return (map_size / 2) + ((spot.x - center_.x) * scale_);
  }
  [[nodiscard]] double y_of(Spot spot) const {
    return (map_size / 2) - ((spot.z - center_.z) * scale_);
  }

  void trace(const std::vector<Ring>& rings, std::string_view style, bool closed = true) {
    out_ += "<path d=\"";
    for (const Ring& ring : rings) {
      for (const Spot& spot : ring)
        out_ += fmt::format("{}{:.1f} {:.1f}", &spot == ring.data() ? 'M' : 'L', x_of(spot),
                            y_of(spot));
      if (closed) out_ += 'Z';
    }
    out_ += fmt::format("\" {}/>\n", style);
  }

  void write(double x, double y, std::string_view text, std::string_view style = "") {
    out_ +=
        fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\" {}>{}</text>\n", x, y, style, escaped(text));
  }

  void draw_wall(const Wall& wall) {
    for (std::size_t i = 0; i < wall.points.size(); ++i) {
      const auto spot = [&](std::size_t index) {
        const GroundPoint point = wall.points[std::min(index, wall.points.size() - 1)];
        return spot_of({point.x, {}, point.z});
      };
      const Spot a = spot(i);
      const Spot b = spot(i + 1);
      const double pen = std::max(in_metres(wall.thickness) * scale_, 3.0);
      if (std::max(x_of(a), x_of(b)) < -pen || std::min(x_of(a), x_of(b)) > map_size + pen ||
          std::max(y_of(a), y_of(b)) < -pen || std::min(y_of(a), y_of(b)) > map_size + pen)
        continue;
      trace(
          {{a, b}},
          fmt::format(
              R"(class="wall" stroke="#37474f" stroke-linecap="round" stroke-width="{:.1f}")", pen),
          false);
    }
  }

  void draw_nearby(const Nearby& nearby, const Evidence& strike, std::size_t number) {
    const char* colour = colour_of(nearby.finding);
    const Spot seen = spot_of(nearby.seen.at);
    if (nearby.finding == Finding::shielded)
      trace({{spot_of(strike.origin), seen}}, R"(stroke="#37474f" stroke-dasharray="2 4")", false);
    trace({{seen, spot_of(nearby.now.at)}}, fmt::format(R"(stroke="{}" opacity=".5")", colour),
          false);
    trace(outline_of(nearby.now),
          fmt::format(R"(class="now" fill="none" stroke="{}" stroke-dasharray="4 3")", colour));
    trace(outline_of(nearby.seen),
          fmt::format(R"(class="seen" fill="{0}" fill-opacity=".35" stroke="{0}")", colour));
    write(x_of(seen), y_of(seen) + 4, std::to_string(number),
          R"(text-anchor="middle" font-weight="bold")");
  }

  void draw_map() {
    for (const Evidence& strike : case_.strikes) {
      for (const Area& area : strike.areas) {
        trace(outline_of(area),
              fmt::format(R"(class="area" fill="#ffb300" fill-opacity="{}" fill-rule="evenodd" )"
                          R"(stroke="#ef6c00")",
                          strike.areas.size() > 3 ? 0.08 : 0.25));
      }
    }
    for (const Wall& wall : case_.walls) draw_wall(wall);
    if (case_.caster) trace(outline_of(*case_.caster), R"(class="caster" fill="#2e7d32")");
    std::size_t number = 0;
    for (const Evidence& strike : case_.strikes) {
      for (const Nearby& nearby : strike.nearby) draw_nearby(nearby, strike, ++number);
    }
    const double metres = std::pow(10, std::floor(std::log10(map_size / scale_ / 3)));
    out_ += fmt::format(R"(<path d="M16 {}h{:.1f}" stroke="#263238" stroke-width="2"/>)",
                        map_size - 16, metres * scale_);
    write(16, map_size - 24, fmt::format("{} m; x to the right, z up", metres));
  }

  void draw_key() {
    const double x = left + map_size + 20;
    double y = top + 12;
    const auto line = [&](std::string_view text, std::string_view style = "") {
      write(x, std::exchange(y, y + 18), text, style);
    };
    line("Green: " + label_in(case_, journal::cast_of(case_.subject.event)->caster) +
         ", the caster");
    line("Orange: the area, or else the range. Dark: walls.");
    line("Filled: a target where the strike saw it, rewound");
    line("Dashed: where the server had it by then");
    std::size_t number = 0;
    for (const Evidence& strike : case_.strikes) {
      for (const Nearby& nearby : strike.nearby) {
        if (++number > most_listed) continue;
        y += 6;
        line(fmt::format("{}. {}", number, label_in(case_, nearby.entity)),
             fmt::format(R"(font-weight="bold" fill="{}")", colour_of(nearby.finding)));
        line(words_for(nearby, strike), R"(font-size="12")");
      }
    }
    if (number > most_listed) line(fmt::format("and {} more", number - most_listed));
  }

  Case case_;
  Spot center_;
  double scale_ = 1;  ///< Pixels in a metre.
  std::string out_;
};

}  // namespace

std::string drawing_of(const Case& found) { return Drawing(found).draw(); }

}  // namespace riposte::review
