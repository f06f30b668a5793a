#include "tools/review/drawing.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "game_file/id_names.hpp"
#include "tools/review/account.hpp"
#include "tools/review/ground_drawing.hpp"
#include "tools/review/heights.hpp"
#include "tools/review/side_view.hpp"

namespace riposte::review {
namespace {

constexpr double page_width = 1100;
constexpr double map_size = 680;     ///< The map is a square at the left, and the key is beside it.
constexpr double side_height = 320;  ///< The side view is under both.
constexpr double page_top = 70;
constexpr double page_left = 20;
constexpr std::size_t most_listed = 12;

constexpr std::string_view caster_style = R"(class="caster" fill="#2e7d32")";
constexpr std::string_view sight_style = R"(stroke="#37474f" stroke-dasharray="2 4")";

const char* colour_of(Finding finding) {
  if (finding == Finding::hit) return "#c62828";
  return finding == Finding::missed || finding == Finding::shielded ? "#1565c0" : "#78909c";
}

void draw_areas(const std::vector<Ring>& rings, std::size_t count, SvgPanel& panel) {
  panel.trace(
      rings,
      fmt::format(
          R"(class="area" fill="#ffb300" fill-opacity="{}" fill-rule="evenodd" stroke="#ef6c00")",
          count > 3 ? 0.08 : 0.25));
}

void draw_target(const Ring& seen, const Ring& now, Finding finding, SvgPanel& panel) {
  const char* colour = colour_of(finding);
  panel.trace({now},
              fmt::format(R"(class="now" fill="none" stroke="{}" stroke-dasharray="4 3")", colour));
  panel.trace({seen},
              fmt::format(R"(class="seen" fill="{0}" fill-opacity=".35" stroke="{0}")", colour));
}

void draw_impact(Spot at, SvgPanel& panel) {
  panel.trace({stadium(at, at, 3.5 / panel.scale())},
              R"(class="impact" fill="#ffeb3b" stroke="#263238")");
}

Extent extent_from_above(const Explanation& found) {
  Extent extent;
  if (found.caster) extent.hold(outline_of(*found.caster).front());
  for (const Evidence* strike : strikes_shown(found)) {
    // A ray can run far beyond all that it passed.
    const bool whole = strike->nearby.empty() || !is_ray_strike(found, *strike);
    for (const Area& area : strike->areas)
      extent.hold(whole ? outline_of(area).front() : Ring{spot_of(area.at)});
    for (const Nearby& nearby : strike->nearby) {
      extent.hold(outline_of(nearby.seen).front());
      if (nearby.finding != Finding::gone) extent.hold(outline_of(nearby.now).front());
    }
  }
  return extent;
}

class Drawing {
 public:
  explicit Drawing(const Explanation& found) : found_(found) {}

  std::string draw() {
    const std::string above = draw_from_above();
    const std::string side = side_ ? draw_from_side(*side_) : "";
    return fmt::format(
               R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {0} {1}" width="{0}" height="{1}" )"
               R"(font-family="sans-serif" font-size="13" fill="#263238">)"
               "\n<title>{2}</title>\n"
               R"(<rect width="{0}" height="{1}" fill="#fff"/>)"
               "\n",
               page_width, page_top + map_size + 20 + (side_ ? side_height + 40 : 0),
               svg_escaped(headline_of(found_))) +
           svg_text(page_left, 30, headline_of(found_), R"(font-size="18" font-weight="bold")") +
           svg_text(page_left, 52,
                    fmt::format("Result {} of {}, tick {}", found_.subject.sequence,
                                title_of(found_.subject.room), found_.subject.tick.count)) +
           above + draw_key() + side + "</svg>\n";
  }

 private:
  void draw_nearby(const Nearby& nearby, const Evidence& strike, std::size_t number,
                   SvgPanel& panel) const {
    const Spot seen = spot_of(nearby.seen.at);
    if (nearby.finding == Finding::shielded && !is_ray_strike(found_, strike))
      panel.trace({{spot_of(strike.origin), seen}}, sight_style, false);
    panel.trace({{seen, spot_of(nearby.now.at)}},
                fmt::format(R"(stroke="{}" opacity=".5")", colour_of(nearby.finding)), false);
    draw_target(outline_of(nearby.seen).front(), outline_of(nearby.now).front(), nearby.finding,
                panel);
    if (const auto claimed = found_.claimed.find(nearby.entity); claimed != found_.claimed.end())
      panel.trace(outline_of(claimed->second),
                  R"(class="claimed" fill="none" stroke="#6a1b9a" stroke-dasharray="1 3")");
    if (const auto point = impact_on(found_, nearby, strike)) draw_impact(spot_of(*point), panel);
    panel.label(seen, std::to_string(number));
  }

  std::string draw_from_above() {
    SvgPanel panel(map_size, map_size, extent_from_above(found_));
    if (found_.game->map) floors_ = draw_floors(*found_.game->map, ceiling_of(found_), panel);
    for (const Evidence* strike : strikes_) {
      for (const Area& area : strike->areas)
        draw_areas(outline_of(area), strike->areas.size(), panel);
    }
    for (const Wall& wall : found_.walls) draw_wall(wall, panel);
    if (found_.caster) panel.trace(outline_of(*found_.caster), caster_style);
    std::size_t number = 0;
    for (const Evidence* strike : strikes_) {
      for (const Nearby& nearby : strike->nearby) draw_nearby(nearby, *strike, ++number, panel);
    }
    return panel.placed_at(page_left, page_top, "x to the right, z up");
  }

  [[nodiscard]] std::string draw_from_side(const SideView& view) const {
    SvgPanel panel(page_width - (2 * page_left), side_height, view.extent);
    for (const Ring& area : view.areas) draw_areas({area}, view.areas.size(), panel);
    panel.trace(view.solids, R"(class="solid" stroke="#37474f" stroke-width="2")", false);
    panel.trace(view.floors, R"(class="floor" stroke="#a1887f" stroke-width="3")", false);
    panel.trace(view.walls, R"(class="wall" fill="#37474f" stroke="#37474f" stroke-width="2")");
    if (view.caster) panel.trace({*view.caster}, caster_style);
    if (view.sight) panel.trace({*view.sight}, sight_style, false);
    draw_target(view.seen, view.now, view.finding, panel);
    if (view.impact) draw_impact(*view.impact, panel);
    const double y = page_top + map_size + 40;
    return svg_text(page_left, y - 10,
                    "From the side, with the ground cut along the line to " +
                        label_in(found_, view.target),
                    R"(font-weight="bold")") +
           panel.placed_at(page_left, y, "y up");
  }

  [[nodiscard]] std::string draw_key() const {
    std::string out;
    double y = page_top + 12;
    const auto line = [&](std::string_view text, std::string_view style = "") {
      out += svg_text(page_left + map_size + 20, std::exchange(y, y + 18), text, style);
    };
    line("Green: " + label_in(found_, journal::cast_of(found_.subject.event)->caster) +
         ", the caster");
    line("Orange: the area, or else the range. Dark: walls.");
    line("Filled: a hurtbox where the strike saw it, rewound");
    line("Dashed: where the server had it by then");
    if (!found_.claimed.empty()) line("Dotted: where the caster claimed to see it");
    if (floors_) {
      line(fmt::format("Beige: floors, from {} m (dark) to {} m (light)", in_metres(floors_->low),
                       in_metres(floors_->high)));
      line("Brown: their edges, dashed at an open ledge");
    }
    std::size_t number = 0;
    for (const Evidence* strike : strikes_) {
      for (const Nearby& nearby : strike->nearby) {
        if (++number > most_listed) continue;
        y += 6;
        line(fmt::format("{}. {}", number, label_in(found_, nearby.entity)),
             fmt::format(R"(font-weight="bold" fill="{}")", colour_of(nearby.finding)));
        line(words_for(found_, nearby, *strike), R"(font-size="12")");
      }
    }
    if (number > most_listed) line(fmt::format("and {} more", number - most_listed));
    return out;
  }

  const Explanation& found_;
  std::vector<const Evidence*> strikes_ = strikes_shown(found_);
  std::optional<SideView> side_ = side_view_of(found_);
  std::optional<HeightBand> floors_;  ///< The heights of those that it drew.
};

}  // namespace

std::string drawing_of(const Explanation& found) { return Drawing(found).draw(); }

}  // namespace riposte::review
