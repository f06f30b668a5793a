#include "tools/scenario/commentary.hpp"

#include <cmath>

#include <fmt/format.h>

namespace riposte::scenario {
namespace {

/// The moves of more would drown the rest.
constexpr std::size_t most_followed = 12;

std::string why_not_hit(const Nearby& nearby) {
  switch (nearby.finding) {
    case Finding::missed: return fmt::format("is {} m outside", std::round(-nearby.margin) / 1000);
    case Finding::shielded: return "is shielded by a wall or the map";
    case Finding::exempt: return "is not one that it affects";
    case Finding::gone: return "has died, appeared or teleported";
    default: return "was hit already, or is past its cap on targets";
  }
}

}  // namespace

EntityId Commentary::caster_to_follow(std::span<const Command> commands, Tick time) {
  for (const Command& command : commands) {
    if (const auto* cast = std::get_if<Cast>(&command)) caster_ = cast->entity;
    if (const auto* cancel = std::get_if<Cancel>(&command)) cancels_.emplace(time, cancel->entity);
  }
  return caster_;
}

std::vector<std::string> Commentary::remarks_on(const World& world,
                                                std::span<const Evidence> evidence) {
  std::vector<std::string> remarks;
  note_moves(world, remarks);
  auto ended = std::exchange(strikes_, {});
  for (const Evidence& strike : evidence) {
    if (!strike.strike) continue;
    const std::pair key(strike.began, *strike.strike);
    const std::string head =
        fmt::format("{}'s {} hits nobody", say_(strike.cast.caster), say_(strike.cast.skill));
    strikes_.insert(ended.extract(key));
    auto& miss =
        strikes_.try_emplace(key, std::pair(-HUGE_VAL, head + ": nobody is near")).first->second;
    if (strike.nearby.empty() || !miss) continue;
    const Nearby& nearest = strike.nearby.front();
    if (nearest.finding == Finding::hit) {
      miss.reset();
    } else if (nearest.margin > miss->first) {
      miss = {nearest.margin,
              fmt::format("{}: {} {}", head, say_(nearest.entity), why_not_hit(nearest))};
    }
  }
  for (auto& [key, miss] : ended) {
    if (miss) remarks.push_back(std::move(miss->second));
  }
  return remarks;
}

void Commentary::note_moves(const World& world, std::vector<std::string>& remarks) {
  world.list(views_);
  if (views_.size() > most_followed) return;
  for (const EntityView& view : views_) {
    Whereabouts& known = whereabouts_.try_emplace(view.id, Whereabouts{view.pose.at}).first->second;
    const bool moving = view.pose.at != known.at;
    if (moving != known.moving)
      remarks.push_back(fmt::format("{} {} {}", say_(view.id), moving ? "moves from" : "stops at",
                                    say_(known.at)));
    known = {view.pose.at, moving};
  }
}

std::string Commentary::words_for(const Event& event, Tick time) const {
  const auto* stopped = std::get_if<CastInterrupted>(&event);
  if (stopped == nullptr || !cancels_.contains({time, stopped->cast.caster})) return say_(event);
  return fmt::format("{} cancels {}", say_(stopped->cast.caster), say_(stopped->cast.skill));
}

}  // namespace riposte::scenario
