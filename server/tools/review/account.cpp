#include "tools/review/account.hpp"

#include <cmath>

#include <fmt/format.h>

#include "base/match.hpp"
#include "game_file/id_names.hpp"
#include "tools/wording.hpp"

namespace riposte::review {
namespace {

constexpr std::size_t most_outcomes = 40;

Wording wording_of(const Case& found) {
  return {*found.game, [&found](EntityId entity) {
            return entity == EntityId::none ? "the backend" : label_in(found, entity);
          }};
}

std::string distance(double millimetres) {
  return fmt::format("{} m", std::round(millimetres) / 1000);
}
std::string size(Length length) { return distance(length.count); }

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
      [](const Polygon& p) { return fmt::format("a polygon of {} points", p.points.size()); });
}

std::string ago(Moment moment, Tick now, const Game& game) {
  return fmt::format("tick {:.2f}, {:.0f} ms in the past", in_ticks(moment),
                     (in_ticks({now}) - in_ticks(moment)) * 1000 / game.tick_rate);
}

std::string account_of_start(const Case& found, const Recorded& start) {
  const Wording say = wording_of(found);
  const auto& started = std::get<CastStarted>(start.event);
  std::string text =
      fmt::format("On tick {}, {}, aimed {}at {}, yaw {}°.\n", start.tick.count, say(start.event),
                  started.target == EntityId::none ? "" : "at " + say(started.target) + " ",
                  say(started.aim.at), in_degrees(started.aim.yaw));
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

std::string account_of_strike(const Case& found, const Evidence& strike) {
  const Wording say = wording_of(found);
  std::string shape = "a direct hit";
  if (!strike.areas.empty()) {
    const Area& area = strike.areas.front();
    shape = fmt::format("{} at {}, yaw {}°{}", shape_in_words(area.shape), say(area.at),
                        in_degrees(area.yaw), strike.areas.size() > 1 ? ", and on from there" : "");
  }
  std::string text = fmt::format(
      "\n{} on tick {}: {}.\n  It saw others {}.\n",
      strike.strike ? fmt::format("Strike {}", *strike.strike + 1) : "Its range", strike.tick.count,
      shape,
      strike.seen == Moment{strike.tick} ? "in the present"
                                         : "at " + ago(strike.seen, strike.tick, *found.game));
  for (const Nearby& nearby : strike.nearby) {
    const double moved = std::hypot(in_metres(nearby.now.at.x - nearby.seen.at.x),
                                    in_metres(nearby.now.at.z - nearby.seen.at.z));
    text += fmt::format("  {}: {}. Seen at {}{}.\n", label_in(found, nearby.entity),
                        words_for(nearby, strike), say(nearby.seen.at),
                        moved == 0 ? ""
                                   : fmt::format("; by then it was {} away, at {}",
                                                 distance(moved * 1000), say(nearby.now.at)));
  }
  return strike.nearby.empty() && strike.strike ? text + "  Nobody was near.\n" : text;
}

std::string_view origin_of(const Hit& hit) {
  if (hit.status) return "is the pulse of a status";
  if (hit.cast.skill == no_skill && hit.damage + hit.absorbed + hit.healing > Health{})
    return "was ordered by the backend";
  return hit.cast.skill == no_skill ? "is a parry's stagger, or a backend's order"
                                    : "came back from another hit";
}

std::string assurance(const Case& found) {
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

std::string label_in(const Case& found, EntityId entity) {
  const auto label = found.labels.find(entity);
  return entity == EntityId::none || label == found.labels.end() ? "the aim" : label->second;
}

std::string headline_of(const Case& found) {
  return wording_of(found).in_full(found.subject.event);
}

std::string words_for(const Nearby& nearby, const Evidence& strike) {
  const std::string margin = nearby.margin < 0 ? distance(-nearby.margin) + " outside"
                                               : distance(nearby.margin) + " inside";
  switch (nearby.finding) {
    case Finding::hit: return strike.areas.empty() ? "hit" : "hit, " + margin;
    case Finding::in_range: return "in range, " + margin;
    case Finding::missed: return "missed, " + margin;
    case Finding::shielded: return "shielded by a wall";
    case Finding::exempt: return "not one that it affects, " + margin;
    case Finding::gone: return "left out, as it had died, appeared or teleported since";
    case Finding::passed_over: break;
  }
  return margin + ", but hit already, unclaimed, or past the cap on targets";
}

std::string account_of(const Case& found) {
  const Recorded& subject = found.subject;
  std::string text =
      fmt::format("{}\nResult {} of {}, tick {}, {}\n", headline_of(found), subject.sequence,
                  title_of(subject.room), subject.tick.count, journal::format_time(subject.time));
  if (found.start) text += "\n" + account_of_start(found, *found.start);
  for (const Evidence& strike : found.strikes) text += account_of_strike(found, strike);
  if (const auto* hit = std::get_if<Hit>(&subject.event);
      hit != nullptr && found.strikes.empty() && found.replayed && !found.difference) {
    text += fmt::format("\nIt {}, and has no area.\n", origin_of(*hit));
  }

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
