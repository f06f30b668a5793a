#include "tools/scenario/orders.hpp"

#include <fmt/format.h>

#include "config/shapes.hpp"
#include "control/actions.hpp"
#include "control/read_message.hpp"
#include "text/text.hpp"

namespace riposte::scenario {
namespace {

/// Files commands for one entity at one time.
struct CommandReader {
  Orders& orders;
  Tick time;
  EntityId who;

  void operator()(Command command, const Node& node) const {
    orders.emplace(time, Order{std::move(command), who, node.value().place});
  }
};

template <class T>
T value_of(const Node& node) {
  T value{};
  read(node, value);
  return value;
}

Angle yaw_of(const Node& node) {
  Angle yaw;
  read_yaw(node, yaw);
  return yaw;
}

/// The keys that an entity and a command share.
void read_settings(Fields& fields, const Names& names, const CommandReader& file) {
  fields.enter("setting");
  for (const auto& [name, node] : fields.named("attributes")) {
    if (const auto id = names.attributes.find_key<AttributeId>(name, node))
      file(SetAttribute{file.who, *id, value_of<double>(node)}, node);
  }
  for (const auto& [name, node] : fields.named("ranks")) {
    if (const auto id = names.skills.find_key<SkillId>(name, node))
      file(SetSkill{file.who, *id, value_of<int>(node)}, node);
  }
  for (const auto& [name, node] : fields.named("resources")) {
    if (const auto id = names.resources.find_key<ResourceId>(name, node))
      file(SetResource{file.who, *id, value_of<double>(node)}, node);
  }
  if (const auto health = fields.find("health"))
    file(SetHealth{file.who, value_of<Health>(*health)}, *health);
}

ArchetypeId read_entity(const Node& node, EntityId id, const Names& names, Orders& orders) {
  Fields fields(node, "entity");
  Spawn spawn;
  if (const auto found = fields.require("archetype"))
    spawn.archetype = names.archetypes.find<ArchetypeId>(*found).value_or(ArchetypeId{});
  if (const auto team = fields.find("team")) spawn.team = names.team_of(*team);
  Pose pose;
  read_pose(fields, pose.at, pose.yaw);
  if (fields.has("at") || fields.has("yaw")) spawn.pose = pose;
  fields.get("npc", spawn.npc);
  CommandReader{orders, -set_up, id}(spawn, node);
  read_settings(fields, names, {orders, Tick{1} - set_up, id});
  fields.finish();
  return spawn.archetype;
}

AimedAt read_aim(const Node& node, const Context& context) {
  if (node.is<std::string>()) return context.entity_of(node);
  if (node.is<Value::List>()) return value_of<Position>(node);
  return yaw_of(node);
}

void read_actions(Fields& fields, const Context& context, const CommandReader& file) {
  const EntityId who = file.who;
  const auto asked = [&](std::string_view key) {
    const auto node = fields.find(key);
    return node && value_of<bool>(*node);
  };
  if (asked("cancel")) file(Cancel{who}, fields.node());
  if (asked("stand")) file(Walk{who}, fields.node());
  if (const auto node = fields.find("teleport"))
    file(Teleport{who, {value_of<Position>(*node)}}, *node);
  if (const auto node = fields.find("walk")) file(Walk{who, yaw_of(*node)}, *node);
  if (const auto node = fields.find("route"))
    file(Route{who, value_of<std::vector<GroundPoint>>(*node)}, *node);
  if (const auto node = fields.find("go_to")) file(GoTo{who, value_of<Position>(*node)}, *node);
  if (const auto node = fields.find("attack_move")) {
    const bool patrols = asked("patrol");
    const std::vector<Node> items = node->items();
    const bool one = !items.empty() && !items.front().is<Value::List>();
    file(AttackMove{who,
                    one ? std::vector{value_of<Position>(*node)}
                        : value_of<std::vector<Position>>(*node),
                    patrols},
         *node);
  }
  if (const auto node = fields.find("say")) file(Signal{who, value_of<std::string>(*node)}, *node);
  if (asked("jump")) file(Jump{who}, fields.node());
  if (const auto node = fields.find("attack")) file(Attack{who, context.entity_of(*node)}, *node);
  if (const auto node = fields.find("face")) file(Face{who, yaw_of(*node)}, *node);
  if (const auto node = fields.find("guard")) file(Guard{who, value_of<bool>(*node)}, *node);
  const auto aim = fields.find("aim");
  const auto pitch = fields.find("pitch");
  if (const auto node = fields.find("cast")) {
    Cast cast{who, context.names.skills.find<SkillId>(*node).value_or(no_skill),
              aim ? read_aim(*aim, context) : AimedAt{}};
    if (pitch) read(*pitch, cast.pitch);
    if (const auto yaw = fields.find("then_yaw")) cast.yaw = yaw_of(*yaw);
    file(cast, *node);
  } else if (const auto& stray = aim ? aim : pitch) {
    stray->fail("only goes with a cast");
  }
  if (asked("leave")) file(Despawn{who}, fields.node());
}

/// The entities that an action's own fields name are given their ids.
Value with_ids(const Node& node, const Context& context) {
  Value action = node.value();
  auto* fields = std::get_if<Value::Table>(&action.data);
  if (fields == nullptr) return action;
  for (Member& field : *fields) {
    if (field.key == "source" || field.key == "target" || field.key == "owner")
      field.value.data =
          static_cast<std::int64_t>(context.entity_of(node.child(field.key, field.value)));
  }
  return action;
}

/// Returns whether any is about an entity.
bool read_backend_actions(Fields& fields, const Context& context, const CommandReader& file) {
  bool needs_who = false;
  fields.enter("command");
  for (const auto& [name, node] : fields.named("action")) {
    v1::Item item;
    if (const auto problem = read_message({Value::Table{{name, with_ids(node, context)}}}, item)) {
      node.reading().add(node.value().place, node.path(),
                         printable(fmt::format("action.{}: {}", problem->field, problem->text)));
    } else if (item.action_case() == v1::Item::ACTION_NOT_SET) {
      node.fail("is no action");
    }
    needs_who |= needs_subject(item);
    file.orders.emplace(file.time, Order{std::move(item), file.who, node.value().place});
  }
  return needs_who;
}

void read_command(const Node& node, Context& context, Orders& orders) {
  Fields fields(node, "command");
  const auto time = fields.find("time");
  const auto who = fields.find("who");
  const CommandReader file{orders, time ? context.time_of(*time) : Tick{},
                           who ? context.entity_of(*who) : EntityId::none};
  const std::size_t before = orders.size();
  read_actions(fields, context, file);
  read_settings(fields, context.names, file);
  const bool has_own_keys = orders.size() > before;
  const bool about_entity = read_backend_actions(fields, context, file);
  if (!who && (has_own_keys || about_entity || orders.size() == before)) fields.require("who");
  fields.finish();
  if (orders.size() == before && node.reading().clean()) node.fail("does nothing");
}

}  // namespace

Orders read_orders(Fields& fields, Context& context) {
  std::map<ArchetypeId, int> counts;
  for (const Npc& npc : context.game.npcs) {
    const std::string kind =
        context.game.archetypes.empty() ? "" : context.game[npc.archetype].name;
    const int count = ++counts[npc.archetype];
    context.entities.add(count == 1 ? kind : fmt::format("{}#{}", kind, count));
    context.archetypes[EntityId{context.entities.size()}] = npc.archetype;
  }
  Orders orders;
  for (const auto& [name, node] : fields.named("entity")) {
    context.entities.add(name, node);
    const EntityId id{context.entities.size()};
    context.archetypes[id] = read_entity(node, id, context.names, orders);
  }
  for (const Node& node : fields.items("commands")) read_command(node, context, orders);
  return orders;
}

}  // namespace riposte::scenario
