#include "tools/wording.hpp"

#include <algorithm>
#include <charconv>
#include <filesystem>

#include <fmt/format.h>

#include "base/match.hpp"
#include "game_file/id_names.hpp"
#include "text/text.hpp"

namespace riposte {

std::string Wording::operator()(Tick time) const {
  return fmt::format("{}s",
                     std::round(static_cast<double>(time.count) * 1000 / game_->tick_rate) / 1000);
}

std::string Wording::operator()(SkillId skill) const {
  std::string name = name_in(*game_, skill);
  if (!name.empty()) return name;
  return skill == no_skill ? "none" : fmt::format("skill {}", static_cast<std::uint32_t>(skill));
}

std::string Wording::operator()(StatusId status) const { return name_in(*game_, status); }

std::string Wording::operator()(Position at) const {
  if (at.y == Length{}) return fmt::format("[{}, {}]", at.x.count / 1000.0, at.z.count / 1000.0);
  return fmt::format("[{}, {}, {}]", at.x.count / 1000.0, at.y.count / 1000.0, at.z.count / 1000.0);
}

std::string Wording::operator()(const ScriptValue& value) const {
  return match(
      value, [](std::monostate) { return std::string("nil"); },
      [](bool flag) { return fmt::to_string(flag); },
      [](double number) { return fmt::to_string((std::round(number * 1000) / 1000) + 0.0); },
      [](const std::string& text) { return in_quotes(text); },
      [&](const auto& other) { return (*this)(other); });
}

std::string Wording::operator()(const ScriptValues& values) const {
  std::vector<std::string> words;
  for (const auto& [name, value] : values) words.push_back(name + " = " + (*this)(value));
  return fmt::format("{{{}}}", fmt::join(words, ", "));
}

std::vector<std::string> Wording::operator()(const ScriptTrace& trace) const {
  const std::string head = fmt::format("{} ({}:{}){}: ", trace.handler,
                                       std::filesystem::path(trace.file).filename().string(),
                                       trace.line, trace.failed ? ", undone" : "");
  std::vector<std::string> lines;
  for (std::string_view step : trace.steps) {
    std::string& line = lines.emplace_back(head);
    for (std::size_t mark = step.find('#'); mark != std::string_view::npos; mark = step.find('#')) {
      std::uint64_t id = 0;
      const char* end = std::from_chars(step.data() + mark + 1, step.data() + step.size(), id).ptr;
      const auto length = static_cast<std::size_t>(end - step.data());
      line.append(step.substr(0, id == 0 ? length : mark))
          .append(id == 0 ? "" : (*this)(EntityId{id}));
      step.remove_prefix(length);
    }
    line += step;
  }
  return lines;
}

std::string Wording::joined(std::vector<std::string> words) {
  std::ranges::sort(words);
  return fmt::format("[{}]", fmt::join(words, ", "));
}

std::string Wording::of_hit(const Hit& hit) const {
  const Wording& say = *this;
  std::string text = fmt::format("{} hits {}", say(hit.cast.caster), say(hit.victim));
  if (hit.cast.skill != no_skill) text += " with " + say(hit.cast.skill);
  if (hit.status) text += fmt::format(" ({})", say(*hit.status));
  if (hit.impact) text += " at " + say(*hit.impact);
  if (hit.outcome != Outcome::landed) text += fmt::format(": {}", name_of(hit.outcome));
  if (hit.damage + hit.absorbed + hit.healing == Health{}) return text;
  text += fmt::format(": {}{} damage", hit.critical ? "critical, " : "", hit.damage.count);
  if (hit.absorbed > Health{}) text += fmt::format(", {} absorbed", hit.absorbed.count);
  if (hit.healing > Health{}) text += fmt::format(", {} healing", hit.healing.count);
  return fmt::format("{}, health {}", text, hit.health.count);
}

std::string Wording::of_path(const PathPlanned& path) const {
  const Wording& say = *this;
  if (path.waypoints.empty())
    return say(path.entity) + (path.reaches ? " is at its goal" : " can get no nearer to its goal");
  std::string text =
      fmt::format("{} has a path to {}", say(path.entity), say(path.waypoints.back()));
  if (path.reaches) return text;
  return text + (path.partial ? ", and will look further from there"
                              : ", as near to its goal as it can get");
}

std::string Wording::operator()(const Event& event) const {
  const Wording& say = *this;
  const auto cast = [&](const CastId& id) {
    return fmt::format("{}'s {}", say(id.caster), say(id.skill));
  };
  return match(
      event,
      [&](const CastStarted& e) {
        return fmt::format("{} casts {}", say(e.cast.caster), say(e.cast.skill));
      },
      [&](const CastRefused& e) {
        return fmt::format(
            "{} is refused: {}",
            e.cast.skill == no_skill ? say(e.cast.caster) + "'s command" : cast(e.cast),
            name_of(e.reason));
      },
      [&](const CastInterrupted& e) { return cast(e.cast) + " is interrupted"; },
      [&](const LimitReached& e) {
        if (e.reason == Refusal::too_many_contacts)
          return std::string("contacts are left out: too_many_contacts");
        if (e.reason == Refusal::too_many_hits)
          return cast(e.cast) + " loses some hits: too_many_hits";
        return fmt::format("{} is left out: {}", cast(e.cast), name_of(e.reason));
      },
      [&](const Hit& hit) { return of_hit(hit); },
      [&](const Died& e) {
        return fmt::format("{} is killed by {}{}", say(e.entity), say(e.killer),
                           e.assists.empty() ? "" : ", assisted by " + list(e.assists));
      },
      [&](const PathPlanned& e) { return of_path(e); },
      [&](const Spawned& e) {
        if (e.command != no_command) return std::string();
        return say(e.entity) + " appears" +
               (e.owner != EntityId::none ? ", for " + say(e.owner) : "");
      },
      [](const ScriptFailed& e) {
        return fmt::format("{} fails at {}:{}: {}", e.handler, e.file, e.line, e.message);
      },
      [&](const ScriptReported& e) {
        return fmt::format("a script reports {} {}", e.name, say(e.values));
      },
      [&](const PropertyChanged& e) {
        return fmt::format("{}'s property {} is {}", say(e.entity), e.name,
                           e.value ? in_quotes(*e.value) : "removed");
      },
      [&](const MatchEnded& e) {
        return e.winner == TeamId::none ? "the match ends in a draw"
                                        : name_in(*game_, e.winner) + " wins the match";
      },
      [&](const Respawned& e) { return say(e.entity) + " respawns"; },
      [&](const Despawned& e) { return say(e.entity) + " leaves"; },
      [&](const StatusChanged& e) {
        return fmt::format("{} {} {}{}", say(e.entity), e.stacks == 0 ? "loses" : "gains",
                           say(e.status), e.stacks > 1 ? fmt::format(" x{}", e.stacks) : "");
      },
      [&](const Contact& e) {
        if (e.own.entity == EntityId::none || e.other.entity != EntityId::none)
          return std::string();
        return fmt::format("{} {} {}", say(e.own.entity), e.entered ? "enters" : "exits",
                           name_at(game_->triggers, e.other.index));
      },
      [](const auto&) { return std::string(); });
}

std::string Wording::in_full(const Event& event) const {
  const Wording& say = *this;
  if (std::string brief = say(event); !brief.empty()) return brief;
  return match(
      event, [&](const Spawned& e) { return say(e.entity) + " appears"; },
      [](const CommandRefused& e) {
        return fmt::format("command {} is refused: {}", e.command, name_of(e.reason));
      },
      [&](const Contact& e) {
        return fmt::format("{} {} {}", say(e.own.entity), e.entered ? "touches" : "parts from",
                           say(e.other.entity));
      },
      [&](const HitJudged& e) {
        return fmt::format("{} claims a hit on {}: {}, with a miss of {} m", say(e.cast.caster),
                           say(e.target), e.refusal ? name_of(*e.refusal) : "confirmed",
                           in_metres(e.miss));
      },
      [&](const Violation& e) {
        return fmt::format("{} offends: {}", say(e.entity), name_of(e.offence));
      },
      [&](const Flagged& e) { return say(e.entity) + " is flagged"; },
      [](const auto&) { return std::string(); });
}

}  // namespace riposte
