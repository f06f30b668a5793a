// A unit's fields and methods.
#include <bit>
#include <cmath>

#include <fmt/format.h>

#include "script/api.hpp"
#include "script/effects.hpp"
#include "script/members.hpp"
#include "script/timers.hpp"

namespace riposte::script {
namespace {

struct UnitFieldName {
  const char* name;
  std::optional<UnitField> field;  ///< Empty for its id.
};

constexpr std::array<UnitFieldName, 14> unit_fields{{{"id", {}},
                                                     {"alive", UnitField::alive},
                                                     {"archetype", UnitField::archetype},
                                                     {"team", UnitField::team},
                                                     {"position", UnitField::position},
                                                     {"yaw", UnitField::yaw},
                                                     {"shield", UnitField::shield},
                                                     {"npc", UnitField::npc},
                                                     {"owner", UnitField::owner},
                                                     {"target", UnitField::target},
                                                     {"casting", UnitField::casting},
                                                     {"moving", UnitField::moving},
                                                     {"guarding", UnitField::guarding},
                                                     {"home", UnitField::home}}};

/// One call of a method.
struct MethodCall {
  explicit MethodCall(Machine& running)
      : machine(running), names(running.names), count(lua_gettop(running.lua)) {
    if (!lua_islightuserdata(running.lua, 1))
      running.fail("a unit's method is called with a colon, as in unit:has(\"stun\")");
    unit = Argument(running, 1, "the unit").unit();
  }

  /// From 1, after the unit.
  [[nodiscard]] Argument at(int place, std::string_view what) const {
    return {machine, place < count ? place + 1 : 0, what};
  }
  [[nodiscard]] SkillId skill() const { return at(1, "the skill").named<SkillId>(names.skills); }
  [[nodiscard]] StatusId status() const {
    return at(1, "the status").named<StatusId>(names.statuses);
  }
  [[nodiscard]] StatusTotal total() const {
    return machine.world().status(unit, status(), at(2, "the caster").unit_or_none());
  }
  [[nodiscard]] double seconds(Tick time) const {
    return static_cast<double>(time.count) / machine.world().game().tick_rate;
  }

  Machine& machine;
  const Vocabulary& names;
  int count;
  EntityId unit{};
};

template <ScriptValue (*answer)(const MethodCall&)>
int query(Machine& machine) {
  machine.charge(3);
  push_value(machine.lua, answer(MethodCall(machine)));
  return 1;
}

template <ScriptRequest (*read)(const MethodCall&)>
int action(Machine& machine) {
  const MethodCall call(machine);
  ask(machine, call.count, read(call));
  return 0;
}

ScriptValue has(const MethodCall& call) { return call.total().stacks > 0; }
ScriptValue stacks_of(const MethodCall& call) { return static_cast<double>(call.total().stacks); }

ScriptValue time_left(const MethodCall& call) {
  const std::optional<Tick> left = call.total().left;
  return left ? call.seconds(*left) : HUGE_VAL;
}

ScriptValue is(const MethodCall& call) {
  const Argument name = call.at(1, "the tag or the trait");
  Dispel kinds;
  kinds.add_kind(name.text());
  if (kinds.traits == 0 || call.names.tags.find(name.text())) kinds.tags = name.tags();
  const ScriptReader& world = call.machine.world();
  return ((world.tags(call.unit) & kinds.tags) | (world.traits(call.unit) & kinds.traits)) != 0;
}

ScriptValue is_enemy(const MethodCall& call) {
  return call.machine.world().stance(call.unit, call.at(1, "the other").unit()) == Stance::hostile;
}

ScriptValue is_friend(const MethodCall& call) {
  return call.machine.world().stance(call.unit, call.at(1, "the other").unit()) == Stance::friendly;
}

ScriptValue in_group(const MethodCall& call) {
  return call.machine.world().is_in_group(call.unit, call.at(1, "the group").text());
}

ScriptValue sees(const MethodCall& call) {
  call.machine.charge(30);
  return call.machine.host().sees(call.unit, call.at(1, "the other").unit());
}

ScriptValue rank_of(const MethodCall& call) {
  return static_cast<double>(call.machine.world().rank(call.unit, call.skill()));
}
ScriptValue cooldown_of(const MethodCall& call) {
  return call.seconds(call.machine.world().cooldown(call.unit, call.skill()));
}
ScriptValue threat_of(const MethodCall& call) {
  return call.machine.world().threat(call.unit, call.at(1, "the enemy").unit());
}

int push_names(Machine& machine, const Lexicon& lexicon, const auto& ids) {
  machine.charge(5 + (5 * ids.size()));
  lua_createtable(machine.lua, static_cast<int>(ids.size()), 0);
  for (lua_Integer i = 1; const auto id : ids) {
    push_text(machine.lua, lexicon.names().at(static_cast<std::size_t>(id)));
    lua_rawseti(machine.lua, -2, i++);
  }
  return 1;
}

int list_skills(Machine& machine) {
  return push_names(machine, machine.names.skills,
                    machine.world().skills(MethodCall(machine).unit));
}
int list_statuses(Machine& machine) {
  return push_names(machine, machine.names.statuses,
                    machine.world().statuses(MethodCall(machine).unit));
}

ScriptRequest apply(const MethodCall& call) {
  return read_effect(call.unit, call.at(1, "the effect"));
}

ScriptRequest add_status(const MethodCall& call) {
  GiveStatus give{.entity = call.unit, .status = call.status(), .rank = 0};
  Options options(call.at(2, "the options"));
  if (const Argument duration = options["duration"]) give.duration = duration.time();
  if (const Argument rank = options["rank"]) give.rank = rank.count(1, max_rank);
  give.source = options["source"].unit_or_none();
  options.finish();
  return give;
}

ScriptRequest remove_status(const MethodCall& call) {
  return DropStatus{call.unit, call.status(), call.at(2, "the caster").unit_or_none()};
}

ScriptRequest start(const MethodCall& call) {
  TriggerSkill trigger{call.unit, call.skill()};
  Options options(call.at(2, "the options"));
  if (const Argument at = options["at"]) trigger.at = at.position();
  if (const Argument yaw = options["yaw"]) trigger.yaw = yaw.yaw();
  trigger.target = options["target"].unit_or_none();
  if (const Argument rank = options["rank"]) trigger.rank = rank.count(1, max_rank);
  options.finish();
  if (trigger.target == EntityId::none &&
      call.machine.world().game()[trigger.skill].aim == Aim::unit)
    call.machine.fail(
        "that skill is aimed at a unit, so it needs a target, as in {target = e.target}");
  return trigger;
}

ScriptRequest cast(const MethodCall& call) {
  Cast command{call.unit, call.skill()};
  const Argument aim = call.at(2, "the aim");
  switch (call.machine.world().game()[command.skill].aim) {
    case Aim::direction:
      if (aim) command.aim = aim.yaw();
      break;
    case Aim::point: command.aim = aim.position(); break;
    case Aim::unit: command.aim = aim.unit(); break;
    case Aim::self: break;
  }
  if (const Argument yaw = call.at(3, "the yaw")) command.yaw = yaw.yaw();
  return command;
}

ScriptRequest set_cooldown(const MethodCall& call) {
  return SetCooldown{call.unit, call.skill(), call.at(2, "the time").time()};
}
ScriptRequest reduce_cooldown(const MethodCall& call) {
  return ReduceCooldown{call.unit, call.skill(), call.at(2, "the time").time()};
}
ScriptRequest set_skill(const MethodCall& call) {
  return SetSkill{call.unit, call.skill(), call.at(2, "the rank").count(0, max_rank)};
}

AttributeId attribute_in(const MethodCall& call) {
  return call.at(1, "the attribute").named<AttributeId>(call.names.attributes);
}
ResourceId resource_in(const MethodCall& call) {
  return call.at(1, "the resource").named<ResourceId>(call.names.resources);
}

ScriptRequest set_attribute(const MethodCall& call) {
  return SetAttribute{call.unit, attribute_in(call), call.at(2, "the value").number()};
}
ScriptRequest add_attribute(const MethodCall& call) {
  return Adjust{call.unit, attribute_in(call), call.at(2, "the amount").number()};
}
ScriptRequest set_resource(const MethodCall& call) {
  return SetResource{call.unit, resource_in(call), call.at(2, "the amount").number(0, 1e12)};
}
ScriptRequest gain(const MethodCall& call) {
  return Adjust{call.unit, resource_in(call), call.at(2, "the amount").number(-1e12, 1e12)};
}
ScriptRequest set_health(const MethodCall& call) {
  return SetHealth{call.unit, std::max(call.at(1, "the health").health(), 1_hp)};
}
ScriptRequest set_team(const MethodCall& call) {
  return SetTeam{call.unit, call.at(1, "the team").team()};
}
ScriptRequest join_group(const MethodCall& call) {
  return JoinGroup{call.unit, call.at(1, "the group").group()};
}
ScriptRequest leave_group(const MethodCall& call) {
  return LeaveGroup{call.unit, call.at(1, "the group").group()};
}
ScriptRequest set_threat(const MethodCall& call) {
  return SetThreat{call.unit, call.at(1, "the enemy").unit(), call.at(2, "the threat").number()};
}
ScriptRequest reveal(const MethodCall& call) {
  return Reveal{call.unit, call.at(2, "the team").team(), call.at(1, "the time").time()};
}

ScriptRequest set_property(const MethodCall& call) {
  constexpr std::array<std::string_view, 3> audiences{"owner", "team", "everyone"};
  PropertyChanged change{call.unit, std::string(call.at(1, "the name").text(64))};
  if (change.name.empty()) call.at(1, "the name").expected("at least one byte long");
  if (const Argument value = call.at(2, "the value"))
    change.value = describe_value(call.machine.lua, value.index(), false);
  if (change.value && change.value->size() > max_script_text)
    call.at(2, "the value").expected("at most 1,024 bytes long");
  if (const Argument shown = call.at(3, "audience"))
    change.shown_to = static_cast<ShownTo>(shown.one_of(audiences));
  for (const std::string& text : {change.name, change.value.value_or("")})
    require_utf8(call.machine, text);
  call.machine.charge(200 + (10 * change.value.value_or("").size()));
  return change;
}

ScriptRequest switch_collider(const MethodCall& call) {
  const ScriptReader& world = call.machine.world();
  SwitchCollider command{call.unit, 0, call.at(2, "whether it is on").flag()};
  const ScriptValue archetype = world.read(call.unit, UnitField::archetype);
  if (const auto* name = std::get_if<std::string>(&archetype)) {
    std::vector<std::string_view> colliders;
    for (const Collider& collider :
         world.game().archetypes[call.names.archetypes.find(*name).value_or(0)].colliders)
      colliders.push_back(collider.name);
    command.collider = static_cast<std::uint32_t>(call.at(1, "collider").one_of(colliders));
  }
  return command;
}

/// It faces as it does now, unless it is told.
Pose pose_in(const MethodCall& call, const Argument& at, const Argument& yaw) {
  const ScriptValue own = call.machine.world().read(call.unit, UnitField::yaw);
  const double* facing = std::get_if<double>(&own);
  return {at.position(), yaw ? yaw.yaw() : degrees(facing != nullptr ? *facing : 0)};
}

ScriptRequest teleport(const MethodCall& call) {
  return Teleport{call.unit, pose_in(call, call.at(1, "the place"), call.at(2, "the yaw"))};
}

ScriptRequest revive(const MethodCall& call) {
  Revive command{call.unit};
  Options options(call.at(1, "the options"));
  if (const Argument at = options["at"]) command.pose = pose_in(call, at, options["yaw"]);
  if (const Argument health = options["health"]) command.health = std::max(health.health(), 1_hp);
  options.finish();
  return command;
}

ScriptRequest despawn(const MethodCall& call) {
  const ScriptReader& world = call.machine.world();
  if (world.read(call.unit, UnitField::npc) == ScriptValue(false) &&
      world.read(call.unit, UnitField::owner) == ScriptValue())
    call.machine.fail("only an NPC or a summon can be despawned");
  return Despawn{call.unit};
}

ScriptRequest attack(const MethodCall& call) {
  return Attack{call.unit, call.at(1, "the target").unit()};
}
ScriptRequest go_to(const MethodCall& call) {
  return GoTo{call.unit, call.at(1, "the place").position()};
}
ScriptRequest attack_move(const MethodCall& call) {
  return AttackMove{call.unit, call.at(1, "the route").positions(),
                    call.at(2, "whether it patrols").flag()};
}
ScriptRequest face(const MethodCall& call) { return Face{call.unit, call.at(1, "the yaw").yaw()}; }
ScriptRequest cancel(const MethodCall& call) { return Cancel{call.unit}; }

ScriptRequest walk(const MethodCall& call) {
  const Argument yaw = call.at(1, "the yaw");
  return Walk{call.unit, yaw ? std::optional(yaw.yaw()) : std::nullopt};
}

ScriptRequest after(const MethodCall& call) { return read_timer(call.machine, call.unit, 2); }
ScriptRequest cancel_timer(const MethodCall& call) {
  return SetTimer{call.unit, timer_named(call.at(1, "the timer's name"))};
}

#define RIPOSTE_METHOD(kind, name) \
  Function { #name, native<kind<name>> }
constexpr std::array unit_methods{RIPOSTE_METHOD(query, has),
                                  RIPOSTE_METHOD(query, stacks_of),
                                  RIPOSTE_METHOD(query, time_left),
                                  RIPOSTE_METHOD(query, is),
                                  RIPOSTE_METHOD(query, is_enemy),
                                  RIPOSTE_METHOD(query, is_friend),
                                  RIPOSTE_METHOD(query, in_group),
                                  RIPOSTE_METHOD(query, sees),
                                  RIPOSTE_METHOD(query, rank_of),
                                  RIPOSTE_METHOD(query, cooldown_of),
                                  RIPOSTE_METHOD(query, threat_of),
                                  Function{"skills", native<list_skills>},
                                  Function{"statuses", native<list_statuses>},
                                  RIPOSTE_METHOD(action, apply),
                                  RIPOSTE_METHOD(action, add_status),
                                  RIPOSTE_METHOD(action, remove_status),
                                  RIPOSTE_METHOD(action, start),
                                  RIPOSTE_METHOD(action, cast),
                                  RIPOSTE_METHOD(action, set_cooldown),
                                  RIPOSTE_METHOD(action, reduce_cooldown),
                                  RIPOSTE_METHOD(action, set_skill),
                                  RIPOSTE_METHOD(action, set_attribute),
                                  RIPOSTE_METHOD(action, add_attribute),
                                  RIPOSTE_METHOD(action, set_resource),
                                  RIPOSTE_METHOD(action, gain),
                                  RIPOSTE_METHOD(action, set_health),
                                  RIPOSTE_METHOD(action, set_team),
                                  RIPOSTE_METHOD(action, join_group),
                                  RIPOSTE_METHOD(action, leave_group),
                                  RIPOSTE_METHOD(action, set_threat),
                                  RIPOSTE_METHOD(action, reveal),
                                  RIPOSTE_METHOD(action, set_property),
                                  RIPOSTE_METHOD(action, switch_collider),
                                  RIPOSTE_METHOD(action, teleport),
                                  RIPOSTE_METHOD(action, revive),
                                  RIPOSTE_METHOD(action, despawn),
                                  RIPOSTE_METHOD(action, attack),
                                  RIPOSTE_METHOD(action, go_to),
                                  RIPOSTE_METHOD(action, attack_move),
                                  RIPOSTE_METHOD(action, walk),
                                  RIPOSTE_METHOD(action, face),
                                  RIPOSTE_METHOD(action, cancel),
                                  RIPOSTE_METHOD(action, after),
                                  RIPOSTE_METHOD(action, cancel_timer)};
#undef RIPOSTE_METHOD

constexpr std::string_view unit_member = "unit field, attribute, resource or variable";

int read_unit(Machine& machine) {
  const FoundMember member = find_member(machine, unit_member);
  if (member.kind == MemberKind::method) return 1;
  const auto unit = std::bit_cast<EntityId>(lua_touserdata(machine.lua, 1));
  const ScriptReader& world = machine.world();
  if (member.kind == MemberKind::variable) {
    push_variable(machine, member.index, unit);
  } else if (member.kind == MemberKind::field) {
    const std::optional<UnitField> field = unit_fields.at(member.index).field;
    push_value(machine.lua, field ? world.read(unit, *field) : static_cast<double>(unit));
  } else {
    const auto number = member.kind == MemberKind::attribute
                            ? world.attribute(unit, AttributeId{member.index})
                            : world.resource(unit, ResourceId{member.index});
    number ? push_number(machine.lua, *number) : lua_pushnil(machine.lua);
  }
  return 1;
}

int write_unit(Machine& machine) {
  const FoundMember member = find_variable(machine, "entity");
  if (member.kind != MemberKind::variable) {
    machine.fail(
        fmt::format("a unit's {} is no variable; change it with a method, such as set_attribute, "
                    "set_health, gain or teleport",
                    lua_tostring(machine.lua, 2)));
  }
  assign(machine, member.index, Argument(machine, 1, "the unit").unit(), 3, "");
  return 0;
}

}  // namespace

void open_units(Machine& machine) {
  lua_State* lua = machine.lua;
  lua_pushlightuserdata(lua, nullptr);  // All of them share one metatable.
  lua_newtable(lua);
  add_fields(lua, unit_fields);
  set_functions(lua, unit_methods);
  for (std::size_t i = 0; const std::string& name : machine.names.resources.names())
    add_member(lua, name, MemberKind::resource, i++);
  for (std::size_t i = 0; const std::string& name : machine.names.attributes.names())
    add_member(lua, name, MemberKind::attribute, i++);
  add_variables(machine, VariableScope::entity);
  make_metatable(lua, "unit", native<read_unit>, native<write_unit>);
  lua_setmetatable(lua, -2);
  lua_pop(lua, 1);
}

void list_units(ApiNames& names) {
  list_each("Unit.", unit_fields, names);
  list_each("Unit:", unit_methods, names);
}

}  // namespace riposte::script
