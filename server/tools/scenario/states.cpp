#include "tools/scenario/states.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "config/shapes.hpp"
#include "game_file/id_names.hpp"
#include "game_file/scripts.hpp"

namespace riposte::scenario {
namespace {

using Reader = std::function<std::string(const World&, const EntityView&)>;

/// Files expectations of one entity at one time.
struct StateReader {
  std::vector<StateExpectation>& states;
  EntityId entity;
  std::optional<Tick> time;

  /// It holds if `actual` gives the same words.
  void operator()(const Node& node, const std::string& what, const std::string& wanted,
                  const Reader& actual) const {
    states.push_back({node.value().place, entity, time, what + " = " + wanted,
                      [=](const World& world, const EntityView& view) {
                        const std::string found = actual(world, view);
                        return found == wanted ? std::nullopt : std::optional(what + " = " + found);
                      }});
  }
};

std::string to_thousandths(double value) { return fmt::to_string(std::round(value * 1000) / 1000); }

Kit kit_of(const World& world, const EntityView& view) {
  Kit kit;
  world.read_kit(view.id, kit);
  return kit;
}

void read_amounts(Fields& fields, const Names& names, const StateReader& file) {
  for (const auto& [key, member] :
       {std::pair{"health", &EntityView::health}, {"shield", &EntityView::shield}}) {
    if (const auto node = fields.find(key)) {
      Health wanted;
      read(*node, wanted);
      file(*node, key, std::to_string(wanted.count),
           [amount = member](const World&, const EntityView& view) {
             return std::to_string((view.*amount).count);
           });
    }
  }
  for (const auto& [name, node] : fields.named("attributes")) {
    const auto id = static_cast<std::size_t>(
        names.attributes.find_key<AttributeId>(name, node).value_or(AttributeId{}));
    file(node, name, to_thousandths(node.number().value_or(0)),
         [id](const World& world, const EntityView& view) {
           return to_thousandths(world.attributes_of(view.id)[id]);
         });
  }
  for (const auto& [name, node] : fields.named("resources")) {
    const auto id = names.resources.find_key<ResourceId>(name, node).value_or(ResourceId{});
    Health wanted;
    read(node, wanted);
    file(node, name, std::to_string(wanted.count),
         [id](const World& world, const EntityView& view) {
           const Kit kit = kit_of(world, view);
           const auto pool = std::ranges::find(kit.pools, id, &PoolView::resource);
           return pool == kit.pools.end() ? "none" : std::to_string(pool->amount);
         });
  }
}

void read_condition(Fields& fields, const Context& context, const Wording& say,
                    const StateReader& file) {
  if (const auto node = fields.find("statuses")) {
    file(*node, "statuses", say.list(context.names.statuses.find_each<StatusId>(node->items())),
         [&say](const World&, const EntityView& view) {
           std::vector<StatusId> held;
           for (const StatusView& status : view.statuses)
             held.insert(held.end(), static_cast<std::size_t>(status.stacks), status.status);
           return say.list(held);
         });
  }
  if (const auto node = fields.find("staggered")) {
    bool wanted = false;
    read(*node, wanted);
    file(*node, "staggered", fmt::to_string(wanted),
         [](const World&, const EntityView& view) { return fmt::to_string(view.staggered); });
  }
  for (const auto& [key, wanted] : {std::pair{"sees", true}, {"cannot_see", false}}) {
    for (const Node& node : fields.items(key)) {
      const EntityId other = context.entity_of(node);
      file(node, "sees " + say(other), fmt::to_string(wanted),
           [other](const World& world, const EntityView& view) {
             std::vector<Sighting> sightings;
             world.look(view.id, sightings);
             return fmt::to_string(std::ranges::count(sightings, Sighting{other}) > 0);
           });
    }
  }
}

void read_place(Fields& fields, const Wording& say, const StateReader& file) {
  Length within = 0.01_m;
  fields.get("within", within);
  if (const auto node = fields.find("at")) {
    Position wanted;
    read(*node, wanted);
    file(*node, "at", say(wanted), [&say, wanted, within](const World&, const EntityView& view) {
      const Verdict verdict = judge(Body{.at = wanted}, Body{.at = view.pose.at});
      return say(std::hypot(verdict.gap, verdict.gap_y) <= within.count ? wanted : view.pose.at);
    });
  }
  if (const auto node = fields.find("yaw")) {
    Angle wanted;
    read_yaw(*node, wanted);
    file(*node, "yaw", to_thousandths(wanted.count / 100.0),
         [](const World&, const EntityView& view) {
           return to_thousandths(view.pose.yaw.count / 100.0);
         });
  }
}

void read_kit(Fields& fields, const Context& context, const Wording& say, const StateReader& file) {
  if (const auto node = fields.find("skills")) {
    file(*node, "skills", say.list(context.names.skills.find_each<SkillId>(node->items())),
         [&say](const World& world, const EntityView& view) {
           std::vector<SkillId> usable;
           for (const SkillView& known : kit_of(world, view).skills) {
             if (known.rank > 0) usable.push_back(known.skill);
           }
           return say.list(usable);
         });
  }
  for (const auto& [name, node] : fields.named("cooldowns")) {
    const SkillId id = context.names.skills.find_key<SkillId>(name, node).value_or(no_skill);
    Duration wanted{};
    read(node, wanted);
    file(node, "the cooldown of " + name, say(context.game.ticks(wanted)),
         [&say, id](const World& world, const EntityView& view) {
           const Kit kit = kit_of(world, view);
           const auto known = std::ranges::find(kit.skills, id, &SkillView::skill);
           return known == kit.skills.end()
                      ? "none"
                      : say(std::max(known->ready - world.tick() - Tick{1}, Tick{}));
         });
  }
  if (const auto node = fields.find("team")) {
    file(*node, "team", name_in(context.game, context.names.team_of(*node)),
         [](const World& world, const EntityView& view) {
           return name_in(world.game(), view.team);
         });
  }
}

void read_variables(const std::vector<std::pair<std::string, Node>>& wanted, VariableScope scope,
                    const Context& context, const Wording& say, const StateReader& file) {
  std::vector<std::string_view> known;
  for (const Variable& variable : context.game.variables) {
    if (variable.scope == scope) known.push_back(variable.name);
  }
  for (const auto& [key, node] : wanted) {
    if (std::ranges::count(known, key) == 0) node.report_unknown("variable", key, known);
    file(node, key, say(read_expected_value(node, context)),
         [&say, name = key](const World& world, const EntityView& view) {
           const ScriptValues values = world.variables_of(view.id);
           return say(std::ranges::find(values, name, &ScriptValues::value_type::first)->second);
         });
  }
}

}  // namespace

ScriptValue read_expected_value(const Node& node, const Context& context) {
  if (node.is<Value::List>()) {
    Position at;
    read(node, at);
    return at;
  }
  const auto* text = std::get_if<std::string>(&node.value().data);
  if (text != nullptr && (context.entities.has(*text) || context.spawned.contains(*text)))
    return context.entity_of(node);
  context.names_spawned |= text != nullptr;
  return read_script_value(node);
}

void read_room_state(const Node& node, Context& context, const Wording& say,
                     std::vector<StateExpectation>& states) {
  Fields fields(node, "room");
  const auto time = fields.find("time");
  const StateReader file{states, EntityId::none,
                         time ? std::optional(context.time_of(*time)) : std::nullopt};
  read_variables(fields.named("room"), VariableScope::room, context, say, file);
  for (const auto& [name, count] : fields.named("living")) {
    const auto id = context.names.archetypes.find_key<ArchetypeId>(name, count);
    int wanted = 0;
    read(count, wanted);
    file(count, "living " + name, std::to_string(wanted),
         [id](const World& world, const EntityView&) {
           std::vector<EntityView> entities;
           world.list(entities);
           return std::to_string(std::ranges::count_if(entities, [&](const EntityView& one) {
             return one.archetype == id && one.health > Health{};
           }));
         });
  }
  fields.finish();
}

void read_state(const Node& node, Context& context, const Wording& say,
                std::vector<StateExpectation>& states) {
  Fields fields(node, "state");
  const auto entity = fields.require("entity");
  const auto time = fields.find("time");
  const StateReader file{states, entity ? context.entity_of(*entity) : EntityId::none,
                         time ? std::optional(context.time_of(*time)) : std::nullopt};
  const std::size_t before = states.size();
  read_amounts(fields, context.names, file);
  read_condition(fields, context, say, file);
  read_place(fields, say, file);
  read_kit(fields, context, say, file);
  read_variables(fields.named("variables"), VariableScope::entity, context, say, file);
  fields.finish();
  if (states.size() == before && node.reading().clean()) node.fail("expects nothing of its entity");
}

}  // namespace riposte::scenario
