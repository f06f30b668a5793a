#include "tools/scenario/expectations.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "base/match.hpp"
#include "game_file/id_names.hpp"
#include "game_file/scripts.hpp"
#include "text/text.hpp"
#include "tools/scenario/states.hpp"

namespace riposte::scenario {
namespace {

Facts facts_from_scripts(const Event& event, const Game& game, const Wording& say) {
  return match(
      event,
      [](const ScriptFailed& e) {
        return Facts{{"failed", e.handler}, {"line", fmt::to_string(e.line)}};
      },
      [&](const ScriptReported& e) {
        Facts facts{{"reported", e.name}};
        for (const auto& [name, value] : e.values) facts["values." + name] = say(value);
        return facts;
      },
      [&](const PropertyChanged& e) {
        return Facts{
            {"property", say(e.entity)}, {"name", e.name}, {"value", e.value.value_or("")}};
      },
      [&](const MatchEnded& e) {
        return Facts{{"winner", e.winner == TeamId::none ? "none" : name_in(game, e.winner)}};
      },
      [](const auto&) { return Facts{}; });
}

Facts facts_of(const Event& event, const Context& context, const Wording& say) {
  const Game& game = context.game;
  const auto hurtbox_of = [&](const Hit& hit) {
    const auto kind = context.archetypes.find(hit.victim);
    return kind != context.archetypes.end() ? game[kind->second].colliders.at(hit.hurtbox).name
                                            : "";
  };
  const auto count = [](Health health) { return std::to_string(health.count); };
  return match(
      event,
      [&](const Hit& hit) {
        return Facts{{"hit", say(hit.victim)},
                     {"by", say(hit.cast.caster)},
                     {"skill", say(hit.cast.skill)},
                     {"status", hit.status ? say(*hit.status) : "none"},
                     {"outcome", std::string(name_of(hit.outcome))},
                     {"damage", count(hit.damage)},
                     {"absorbed", count(hit.absorbed)},
                     {"healing", count(hit.healing)},
                     {"critical", fmt::to_string(hit.critical)},
                     {"hurtbox", hurtbox_of(hit)},
                     {"impact", hit.impact ? say(*hit.impact) : "none"}};
      },
      [&](const CastStarted& e) {
        return Facts{{"started", say(e.cast.caster)}, {"skill", say(e.cast.skill)}};
      },
      [&](const CastInterrupted& e) {
        return Facts{{"interrupted", say(e.cast.caster)}, {"skill", say(e.cast.skill)}};
      },
      [&](const CastRefused& e) {
        return Facts{{"refused", say(e.cast.caster)},
                     {"skill", say(e.cast.skill)},
                     {"reason", std::string(name_of(e.reason))}};
      },
      [&](const LimitReached& e) {
        return Facts{{"refused", say(e.cast.caster)},
                     {"skill", say(e.cast.skill)},
                     {"reason", std::string(name_of(e.reason))}};
      },
      [&](const Died& e) {
        return Facts{{"died", say(e.entity)},
                     {"by", say(e.killer)},
                     {"skill", say(e.skill)},
                     {"assists", say.list(e.assists)}};
      },
      [&](const Respawned& e) { return Facts{{"respawned", say(e.entity)}}; },
      [&](const Spawned& e) { return Facts{{"appeared", say(e.entity)}, {"by", say(e.owner)}}; },
      [&](const Despawned& e) { return Facts{{"left", say(e.entity)}}; },
      [&](const PathPlanned& e) {
        return Facts{{"path", say(e.entity)}, {"reaches", fmt::to_string(e.reaches)}};
      },
      [&](const Contact& e) {
        if (e.other.entity != EntityId::none) return Facts{};
        return Facts{{e.entered ? "entered" : "exited", say(e.own.entity)},
                     {"trigger", game.triggers[e.other.index].name}};
      },
      [&](const auto&) { return facts_from_scripts(event, game, say); });
}

/// The names of an enumeration that counts from 1.
template <class Enum>
std::vector<std::string_view> names_in() {
  std::vector<std::string_view> names;
  for (int i = 1; name_of(static_cast<Enum>(i)) != "unknown"; ++i)
    names.push_back(name_of(static_cast<Enum>(i)));
  return names;
}

std::vector<std::string_view> collider_names(const Game& game) {
  std::vector<std::string_view> names{"body"};
  for (const Archetype& archetype : game.archetypes) {
    for (const Collider& collider : archetype.colliders) {
      if (std::ranges::count(names, collider.name) == 0) names.emplace_back(collider.name);
    }
  }
  return names;
}

/// Each name is checked, so that a misspelling cannot pass for "it never happened".
std::string read_fact(std::string_view key, const Node& node, const Context& context,
                      const Wording& say) {
  const auto word = [&](const std::vector<std::string_view>& words) {
    return std::string(words.at(node.one_of(key, words).value_or(0)));
  };
  if (key == "by") return say(context.entity_of(node));
  if (key == "failed" || key == "reported" || key == "name" || key == "value") {
    std::string text;
    read(node, text);
    return text;
  }
  if (key == "winner") {
    const bool draw = node.is<std::string>() && std::get<std::string>(node.value().data) == "none";
    return draw ? "none" : name_in(context.game, context.names.team_of(node));
  }
  if (key == "skill") return say(context.names.skills.find<SkillId>(node).value_or(no_skill));
  if (key == "status") return say(context.names.statuses.find<StatusId>(node).value_or(StatusId{}));
  if (key == "outcome") return word(names_in<Outcome>());
  if (key == "reason") return word(names_in<Refusal>());
  if (key == "assists") {
    std::vector<EntityId> ids;
    for (const Node& item : node.items()) ids.push_back(context.entity_of(item));
    return say.list(ids);
  }
  if (key == "trigger") {
    std::vector<std::string_view> triggers;
    triggers.reserve(context.game.triggers.size());
    for (const Collider& trigger : context.game.triggers) triggers.emplace_back(trigger.name);
    const auto index = node.one_of(key, triggers);
    return index ? std::string(triggers[*index]) : "";
  }
  if (key == "hurtbox") return word(collider_names(context.game));
  if (key == "impact") {
    Position at;
    read(node, at);
    return say(at);
  }
  if (key == "critical" || key == "reaches") {
    bool flag = false;
    read(node, flag);
    return fmt::to_string(flag);
  }
  Health amount;
  read(node, amount);
  return std::to_string(amount.count);
}

const std::map<std::string_view, std::vector<std::string_view>>& facts_by_kind() {
  static const std::map<std::string_view, std::vector<std::string_view>> facts{
      {"hit",
       {"by", "skill", "status", "outcome", "damage", "absorbed", "healing", "critical", "hurtbox",
        "impact"}},
      {"started", {"skill"}},
      {"interrupted", {"skill"}},
      {"refused", {"skill", "reason"}},
      {"died", {"by", "skill", "assists"}},
      {"respawned", {}},
      {"appeared", {"by"}},
      {"left", {}},
      {"property", {"name", "value"}},
      {"failed", {"line"}},
      {"reported", {}},
      {"winner", {}},
      {"path", {"reaches"}},
      {"entered", {"trigger"}},
      {"exited", {"trigger"}}};
  return facts;
}

void read_event(const Node& node, Context& context, const Wording& say,
                std::vector<EventExpectation>& events) {
  Fields fields(node, "event");
  EventExpectation event{node.value().place};
  for (const auto& [kind, keys] : facts_by_kind()) {
    const auto subject = fields.find(kind);
    if (!subject) continue;
    if (!event.kind.empty())
      subject->fail(
          fmt::format("cannot go with \"{}\"; make it an expectation of its own", event.kind));
    event.kind = kind;
    const bool about_entity = kind != "failed" && kind != "reported" && kind != "winner";
    event.facts[event.kind] =
        about_entity ? say(context.entity_of(*subject)) : read_fact(kind, *subject, context, say);
    if (kind == "reported") {
      for (const auto& [name, value] : fields.named("values"))
        event.facts["values." + name] = say(read_expected_value(value, context));
    }
    for (const std::string_view key : keys) {
      if (const auto fact = fields.find(key))
        event.facts[std::string(key)] = read_fact(key, *fact, context, say);
    }
  }
  if (const auto time = fields.find("time")) event.from = event.to = context.time_of(*time);
  if (const auto from = fields.find("from")) event.from = context.time_of(*from);
  if (const auto to = fields.find("to")) event.to = context.time_of(*to);
  if (event.to < event.from) node.fail(R"(has a "to" that comes before its "from")");
  fields.get("count", event.count);
  if (event.kind.empty()) {
    fields.allow_others();
    node.fail(
        "must have one of the keys entity, room, living, hit, started, refused, interrupted, died, "
        "respawned, "
        "appeared, left, path, entered, exited, property, reported, failed or winner");
  }
  fields.finish();
  events.push_back(std::move(event));
}

std::string in_words(const EventExpectation& event, const Wording& say) {
  std::string text =
      fmt::format("{} of: {} = {}", event.count, event.kind, event.facts.at(event.kind));
  for (const auto& [key, value] : event.facts) {
    if (key != event.kind) text += fmt::format(", {} = {}", key, value);
  }
  if (event.from == event.to) return text + ", at " + say(event.from);
  if (event.from != Tick{}) text += ", from " + say(event.from);
  return event.to == EventExpectation{}.to ? text : text + ", to " + say(event.to);
}

bool matches(const EventExpectation& event, Tick time, const Facts& facts) {
  return event.from <= time && time <= event.to && std::ranges::includes(facts, event.facts);
}

}  // namespace

Expectations read_expectations(Fields& fields, Context& context, const Wording& say) {
  Expectations expectations;
  const auto list = fields.require("expect");
  if (!list) return expectations;
  if (list->items().empty()) list->fail("must not be empty");
  for (const Node& node : list->items()) {
    const auto* table = std::get_if<Value::Table>(&node.value().data);
    const auto has = [&](const char* key) {
      return table != nullptr && std::ranges::count(*table, key, &Member::key) > 0;
    };
    if (has("entity")) {
      read_state(node, context, say, expectations.states);
    } else if (has("room") || has("living")) {
      read_room_state(node, context, say, expectations.states);
    } else {
      read_event(node, context, say, expectations.events);
    }
  }
  return expectations;
}

std::optional<Failure> try_state(const StateExpectation& expectation, const World& world,
                                 const Wording& say) {
  const bool of_room = expectation.entity == EntityId::none;
  const auto entity = of_room ? EntityView{} : world.find(expectation.entity);
  const auto actual = entity ? expectation.mismatch(world, *entity) : "it has left";
  if (!actual) return std::nullopt;
  const std::string prefix = fmt::format("at {}, {}: ", say(world.tick() - set_up),
                                         of_room ? "the room" : say(expectation.entity));
  return Failure{expectation.place, prefix + expectation.expected, prefix + *actual};
}

std::vector<Failure> try_events(const std::vector<EventExpectation>& expectations,
                                const Timeline& timeline, const Context& context,
                                const Wording& say) {
  constexpr std::size_t most_shown = 5;
  std::vector<Facts> facts;
  for (const auto& [time, event] : timeline) facts.push_back(facts_of(event, context, say));
  const auto line = [&](std::size_t i) {
    return say(timeline[i].first) + " " + say(timeline[i].second);
  };

  std::vector<Failure> failures;
  std::vector<bool> expected(timeline.size());
  for (const EventExpectation& event : expectations) {
    int count = 0;
    std::vector<std::string> alike;
    for (std::size_t i = 0; i < timeline.size(); ++i) {
      const auto subject = facts[i].find(event.kind);
      if (subject == facts[i].end() || subject->second != event.facts.at(event.kind)) continue;
      if (alike.size() < most_shown) alike.push_back(line(i));
      if (!matches(event, timeline[i].first, facts[i])) continue;
      ++count;
      expected[i] = true;
    }
    if (count == event.count) continue;
    const std::string seen =
        alike.empty() ? "" : fmt::format("; compare: {}", fmt::join(alike, "; "));
    failures.push_back(
        {event.place, in_words(event, say), fmt::format("{} of those{}", count, seen)});
  }
  std::set<Facts> failed;
  for (std::size_t i = 0; i < timeline.size(); ++i) {
    if (!expected[i] && facts[i].contains("refused"))
      failures.push_back({{}, "no refusal but those listed", line(i)});
    if (!expected[i] && facts[i].contains("failed") && failed.insert(facts[i]).second)
      failures.push_back({{}, "no script to fail but those listed", line(i)});
  }
  return failures;
}

}  // namespace riposte::scenario
