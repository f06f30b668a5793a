#include "tools/review/account.hpp"

#include <cmath>

#include <fmt/format.h>

#include "base/match.hpp"
#include "game_file/id_names.hpp"
#include "text/text.hpp"
#include "tools/review/heights.hpp"
#include "tools/wording.hpp"

namespace riposte::review {
namespace {

constexpr std::size_t most_outcomes = 40;

Wording wording_of(const Explanation& found) {
  return {*found.game, [&found](EntityId entity) {
            return entity == EntityId::none ? "the backend" : label_in(found, entity);
          }};
}

std::string distance(double millimetres) {
  return fmt::format("{} m", std::round(millimetres) / 1000);
}
std::string size(Length length) { return distance(length.count); }

std::string direction_in_words(Angle yaw, Angle pitch) {
  const std::string text = fmt::format("yaw {}°", in_degrees(yaw));
  return pitch == Angle{} ? text : fmt::format("{}, pitch {}°", text, in_degrees(pitch));
}

std::string band_in_words(const Area& area) {
  if (!area.height) return "";
  return fmt::format(", from {} to {} above that", size(area.height->low), size(area.height->high));
}

/// Empty for one that has only one.
std::string hurtbox_in_words(const Explanation& found, const Nearby& nearby,
                             const Evidence& strike) {
  const auto archetype = found.archetypes.find(nearby.entity);
  if (archetype == found.archetypes.end()) return "";
  const std::vector<Collider>& colliders = (*found.game)[archetype->second].colliders;
  if (std::ranges::count(colliders, Role::hurtbox, &Collider::role) < 2) return "";
  const auto impact =
      is_ray_strike(found, strike) ? impact_on(found, nearby, strike) : std::nullopt;
  for (const Recorded& outcome : found.outcomes) {
    const auto* hit = std::get_if<Hit>(&outcome.event);
    if (hit != nullptr && hit->victim == nearby.entity && !hit->status &&
        outcome.tick >= strike.tick && hit->impact == impact)
      return " on its " + printable(name_at(colliders, hit->hurtbox));
  }
  return "";
}

std::string hit_in_words(const Explanation& found, const Nearby& nearby, const Evidence& strike) {
  std::string text = "hit" + hurtbox_in_words(found, nearby, strike);
  if (const auto impact = impact_on(found, nearby, strike))
    text += " at " + wording_of(found)(*impact);
  return text;
}

std::string account_of_walls(const Explanation& found) {
  constexpr std::size_t most_walls = 8;
  std::string text;
  for (std::size_t i = 0; i < std::min(found.changed_walls.size(), most_walls); ++i) {
    const auto& [name, stood_then, stands_now] = found.changed_walls[i];
    const char* since = stands_now ? "changed" : "gone";
    text += fmt::format(
        "  The wall {} {}.\n", in_quotes(name),
        stood_then
            ? fmt::format("counted as it stood at that moment, though it has {} since", since)
            : "did not count, as it was put up after that moment");
  }
  if (found.changed_walls.size() > most_walls)
    text += fmt::format("  {} more walls have changed since.\n",
                        found.changed_walls.size() - most_walls);
  return text;
}

std::string ago(Moment moment, Tick now, const Game& game) {
  return fmt::format("tick {:.2f}, {:.0f} ms in the past", in_ticks(moment),
                     (in_ticks({now}) - in_ticks(moment)) * 1000 / game.tick_rate);
}

std::string account_of_start(const Explanation& found, const Recorded& start) {
  const Wording say = wording_of(found);
  const auto& started = std::get<CastStarted>(start.event);
  std::string text =
      fmt::format("On tick {}, {}, aimed {}at {}, {}.\n", start.tick.count, say(start.event),
                  started.target == EntityId::none ? "" : "at " + say(started.target) + " ",
                  say(started.aim.at), direction_in_words(started.aim.yaw, started.pitch));
  if (!started.claimed) return text + "  It named no moment, and was judged in the present.\n";
  text += fmt::format("  Its client claimed to show {}.\n",
                      ago(*started.claimed, start.tick, *found.game));
  if (found.rewind) {
    text += fmt::format(
        "  The server measured {} ms of round trip and jitter, and {} ms of queueing. Clients show "
        "others {} ms late.\n",
        found.rewind->round_trip.count(), found.rewind->queueing.count(),
        found.game->interpolation_delay.count());
  }
  if (started.used == *started.claimed) return text + "  The claim was granted in full.\n";
  return text + fmt::format("  It was granted {}.\n", ago(started.used, start.tick, *found.game));
}

std::string account_of_strike(const Explanation& found, const Evidence& strike) {
  const Wording say = wording_of(found);
  std::string shape = "a direct hit";
  if (!strike.areas.empty()) {
    const Area& area = strike.areas.front();
    shape = fmt::format("{} at {}{}, {}{}", shape_in_words(area.shape), say(area.at),
                        band_in_words(area), direction_in_words(area.yaw, area.pitch),
                        strike.areas.size() > 1 ? ", and on from there" : "");
  }
  std::string text = fmt::format(
      "\n{} on tick {}: {}.\n  It saw others {}.\n",
      strike.strike ? fmt::format("Strike {}", *strike.strike + 1) : "Its range", strike.tick.count,
      shape,
      strike.seen == Moment{strike.tick} ? "in the present"
                                         : "at " + ago(strike.seen, strike.tick, *found.game));
  for (const Nearby& nearby : strike.nearby) {
    const double moved = std::hypot(in_metres(nearby.now.at.x - nearby.seen.at.x),
                                    in_metres(nearby.now.at.y - nearby.seen.at.y),
                                    in_metres(nearby.now.at.z - nearby.seen.at.z));
    text += fmt::format("  {}: {}. Seen at {}{}.\n", label_in(found, nearby.entity),
                        words_for(found, nearby, strike), say(nearby.seen.at),
                        moved == 0 ? ""
                                   : fmt::format("; by then it was {} away, at {}",
                                                 distance(moved * 1000), say(nearby.now.at)));
    if (const auto claimed = found.claimed.find(nearby.entity); claimed != found.claimed.end())
      text += fmt::format("    At the moment that the caster claimed, it was at {}.\n",
                          say(claimed->second.at));
  }
  return strike.nearby.empty() && strike.strike ? text + "  Nobody was near.\n" : text;
}

std::string account_of_scripts(const Explanation& found) {
  constexpr std::size_t most_lines = 100;
  std::vector<std::string> lines;
  for (const ScriptTrace& trace : found.scripts) {
    for (const std::string& line : wording_of(found)(trace))
      lines.push_back(fmt::format("  tick {}, {}\n", trace.tick.count, printable(line)));
  }
  if (lines.empty()) return "";
  const std::size_t left_out = lines.size() - std::min(lines.size(), most_lines);
  lines.resize(lines.size() - left_out);
  return fmt::format("\nScripts:\n{}{}", fmt::join(lines, ""),
                     left_out > 0 ? fmt::format("  and {} more\n", left_out) : "");
}

std::string_view origin_of(const Hit& hit, bool scripted) {
  if (hit.status) return "is the pulse of a status";
  if (scripted) return "was dealt by a script, or came back from another hit";
  if (hit.cast.skill == no_skill && hit.damage + hit.absorbed + hit.healing > Health{})
    return "was ordered by the backend";
  return hit.cast.skill == no_skill ? "is a parry's stagger, or a backend's order"
                                    : "came back from another hit";
}

std::string assurance(const Explanation& found) {
  std::string text;
  if (!journal::knows_rules(found.rules_version)) {
    text = fmt::format("It was recorded under rules version {}, and run again under version {}.\n",
                       found.rules_version, rules_version);
  }
  if (!found.replayed)
    return text + "That tick cannot be run again, so there is only the record.\n";
  if (!found.difference && !found.hashed)
    return text +
           "Running these ticks again gives the recorded events exactly. Those of them that are of "
           "format 1 have no state hashes to check.\n";
  if (!found.difference)
    return text + "Running these ticks again gives the recorded events and state exactly.\n";
  return text + fmt::format(
                    "Running these ticks again differs on tick {}: {}. The results are as "
                    "recorded, but the positions and margins may not be.\n",
                    found.difference->tick.count, found.difference->what);
}

}  // namespace

std::string shape_in_words(const AreaShape& shape) {
  const auto hole = [](Length inner) { return inner == Length{} ? "" : ", beyond " + size(inner); };
  return match(
      shape,
      [&](Circle c) {
        return fmt::format("a circle of radius {}{}", size(c.radius), hole(c.inner_radius));
      },
      [&](Sector s) {
        return fmt::format("a sector of {} by {}°{}", size(s.radius), in_degrees(s.angle),
                           hole(s.inner_radius));
      },
      [](Triangle t) {
        return fmt::format("a triangle of side {} by {}°", size(t.side), in_degrees(t.angle));
      },
      [](Rect r) {
        return fmt::format("a rect {} long and {} wide", size(r.length), size(r.width));
      },
      [](Capsule c) {
        return fmt::format("a capsule {} long, of radius {}", size(c.length), size(c.radius));
      },
      [](const Polygon& p) { return fmt::format("a polygon of {} points", p.points.size()); },
      [](Ray r) {
        return fmt::format("a ray {} long{}", size(r.length),
                           r.radius == Length{} ? "" : ", of radius " + size(r.radius));
      },
      [](Sphere s) { return fmt::format("a sphere of radius {}", size(s.radius)); });
}

std::string label_in(const Explanation& found, EntityId entity) {
  const auto label = found.labels.find(entity);
  return entity == EntityId::none || label == found.labels.end() ? "the aim" : label->second;
}

std::string headline_of(const Explanation& found) {
  return wording_of(found).in_full(found.subject.event);
}

std::string words_for(const Explanation& found, const Nearby& nearby, const Evidence& strike) {
  const std::string margin = nearby.margin < 0 ? distance(-nearby.margin) + " outside"
                                               : distance(nearby.margin) + " inside";
  const HeightCause cause = height_cause(found, nearby, strike);
  switch (nearby.finding) {
    case Finding::hit:
      if (strike.areas.empty()) return "hit";
      return hit_in_words(found, nearby, strike) + ", " + margin +
             (cause == HeightCause::cleared_wall ? ", clear of a wall" : "");
    case Finding::in_range: return "in range, " + margin;
    case Finding::missed:
      if (cause == HeightCause::map_stopped) return "missed, as the map stopped the projectile";
      return (cause == HeightCause::passed ? "missed by height, " : "missed, ") + margin;
    case Finding::shielded:
      return cause == HeightCause::map_shields ? "shielded by the map" : "shielded by a wall";
    case Finding::exempt: return "not one that it affects, " + margin;
    case Finding::gone: return "left out, as it had died, appeared or teleported since";
    case Finding::passed_over: break;
  }
  return margin + ", but hit already, unclaimed, or past the cap on targets";
}

std::string account_of(const Explanation& found) {
  const Recorded& subject = found.subject;
  std::string text =
      fmt::format("{}\nResult {} of {}, tick {}, {}\n", headline_of(found), subject.sequence,
                  title_of(subject.room), subject.tick.count, journal::format_time(subject.time));
  if (found.start) text += "\n" + account_of_start(found, *found.start);
  for (const Evidence& strike : found.strikes) text += account_of_strike(found, strike);
  text += account_of_walls(found);
  if (const auto* hit = std::get_if<Hit>(&subject.event);
      hit != nullptr && found.strikes.empty() && found.replayed && !found.difference) {
    text += fmt::format("\nIt {}, and has no area.\n", origin_of(*hit, !found.scripts.empty()));
  }
  text += account_of_scripts(found);

  text += found.outcomes.empty() ? "\nIt hit nobody.\n" : "\nAs recorded:\n";
  for (std::size_t i = 0; i < std::min(found.outcomes.size(), most_outcomes); ++i) {
    const Recorded& outcome = found.outcomes[i];
    text += fmt::format("  tick {}, result {}: {}\n", outcome.tick.count, outcome.sequence,
                        wording_of(found).in_full(outcome.event));
  }
  if (found.outcomes.size() > most_outcomes)
    text += fmt::format("  and {} more\n", found.outcomes.size() - most_outcomes);
  return text + "\n" + assurance(found);
}

}  // namespace riposte::review
