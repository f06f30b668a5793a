// The event, the cast, the status and the room. There is one object of each, which stands for that
// of the running call.
#include <cmath>
#include <set>

#include <fmt/format.h>

#include "script/api.hpp"
#include "script/hooks.hpp"
#include "script/members.hpp"

namespace riposte::script {
namespace {

constexpr std::array<std::string_view, 4> ending_names{"expired", "removed", "broken", "died"};
constexpr HookSet choosing_hooks = hooks<Hook::choose_target, Hook::choose_skill>;
constexpr HookSet ruling_hooks = hooks<Hook::before_hit, Hook::before_struck>;

void push_flag(const Machine& machine, bool flag) { lua_pushboolean(machine.lua, flag ? 1 : 0); }

template <class Id>
void push_name(const Machine& machine, const Lexicon& lexicon, std::optional<Id> id) {
  const bool known = id && static_cast<std::size_t>(*id) < lexicon.names().size();
  known ? push_text(machine.lua, lexicon.names()[static_cast<std::size_t>(*id)])
        : lua_pushnil(machine.lua);
}

void push_object(const Machine& machine, VariableScope scope, int object) {
  if (machine.world().has(scope)) {
    lua_rawgeti(machine.lua, LUA_REGISTRYINDEX, object);
  } else {
    lua_pushnil(machine.lua);
  }
}

struct EventField {
  const char* name;
  HookSet has;  ///< In any other, it is nil.
  void (*push)(Machine&, const ScriptEvent&);
  HookSet changes = 0;
  void (*set)(const Argument&, Decision&) = nullptr;
};

// clang-format off
constexpr std::array<EventField, 30> event_fields{{
  {"self", every_hook, [](Machine& m, const ScriptEvent& e) { push_unit(m.lua, e.self); }},
  {"caster", every_hook, [](Machine& m, const ScriptEvent& e) { push_unit(m.lua, e.caster); }},
  {"target", every_hook,
   [](Machine& m, const ScriptEvent& e) { push_unit(m.lua, holds(choosing_hooks, m.hook) ? e.decision.target : e.target); },
   choosing_hooks, [](const Argument& value, Decision& d) { d.target = value.unit_or_none(); }},
  {"skill", every_hook,
   [](Machine& m, const ScriptEvent& e) { push_name(m, m.names.skills, std::optional(m.hook == Hook::choose_skill ? e.decision.skill : e.skill)); },
   hooks<Hook::choose_skill>,
   [](const Argument& value, Decision& d) { d.skill = value.flag() ? value.named<SkillId>(value.machine().names.skills) : no_skill; }},
  {"attack", cast_hooks | hit_hooks,
   [](Machine& m, const ScriptEvent& e) { push_flag(m, e.skill != no_skill && (e.strike || holds(cast_hooks, m.hook)) && m.world().game()[e.skill].attack); }},
  {"rank", every_hook, [](Machine& m, const ScriptEvent& e) { lua_pushinteger(m.lua, e.rank); }},
  {"cast", every_hook, [](Machine& m, const ScriptEvent&) { push_object(m, VariableScope::cast, m.cast_object); }},
  {"status", every_hook, [](Machine& m, const ScriptEvent&) { push_object(m, VariableScope::status, m.status_object); }},
  {"position", every_hook, [](Machine& m, const ScriptEvent& e) { push_value(m.lua, e.pose ? e.pose->at : ScriptValue()); }},
  {"yaw", every_hook, [](Machine& m, const ScriptEvent& e) { push_value(m.lua, e.pose ? e.pose->yaw.count / 100.0 : ScriptValue()); }},
  {"distance", hit_hooks | hooks<Hook::on_end>, [](Machine& m, const ScriptEvent& e) { push_number(m.lua, std::round(e.distance) / 1000); }},
  {"index", strike_hooks | hooks<Hook::on_strike>, [](Machine& m, const ScriptEvent& e) { push_value(m.lua, e.index > 0 ? static_cast<double>(e.index) : ScriptValue()); }},
  {"damage", strike_hooks | hurt_hooks, [](Machine& m, const ScriptEvent& e) { push_number(m.lua, e.decision.damage); },
   ruling_hooks | hooks<Hook::before_hurt>, [](const Argument& value, Decision& d) { d.damage = std::max(value.number(), 0.0); }},
  {"raw_damage", hurt_hooks, [](Machine& m, const ScriptEvent& e) { push_number(m.lua, e.raw_damage); }},
  {"damage_type", hurt_hooks, [](Machine& m, const ScriptEvent& e) { push_name(m, m.names.damage_types, e.damage_type); }},
  {"critical", strike_hooks | hurt_hooks,
   [](Machine& m, const ScriptEvent& e) { push_value(m.lua, e.decision.critical ? *e.decision.critical : ScriptValue()); },
   ruling_hooks, [](const Argument& value, Decision& d) { d.critical = value ? std::optional(value.flag()) : std::nullopt; }},
  {"outcome", strike_hooks, [](Machine& m, const ScriptEvent& e) { push_text(m.lua, name_of(e.decision.outcome)); },
   ruling_hooks, [](const Argument& value, Decision& d) {
     using enum Outcome;
     constexpr std::array<std::string_view, 5> words{"landed", "guarded", "parried", "immune", "evaded"};
     d.outcome = std::array{landed, guarded, parried, immune, evaded}.at(value.one_of(words));
   }},
  {"absorbed", hooks<Hook::on_hit, Hook::on_miss, Hook::on_hurt>, [](Machine& m, const ScriptEvent& e) { lua_pushinteger(m.lua, e.absorbed.count); }},
  {"healing", hooks<Hook::on_hit, Hook::on_help, Hook::before_heal>, [](Machine& m, const ScriptEvent& e) { push_number(m.lua, e.decision.healing); },
   hooks<Hook::before_heal>, [](const Argument& value, Decision& d) { d.healing = std::max(value.number(), 0.0); }},
  {"strike", hit_hooks, [](Machine& m, const ScriptEvent& e) { push_flag(m, e.strike); }},
  {"pulse", hurt_hooks | death_hooks | hooks<Hook::before_heal>, [](Machine& m, const ScriptEvent& e) { push_name(m, m.names.statuses, e.pulse_of); }},
  {"killer", death_hooks, [](Machine& m, const ScriptEvent& e) { push_unit(m.lua, e.decision.killer); },
   hooks<Hook::before_death>, [](const Argument& value, Decision& d) { d.killer = value.unit_or_none(); }},
  {"health", hooks<Hook::before_death>, [](Machine& m, const ScriptEvent& e) { push_number(m.lua, e.decision.health); },
   hooks<Hook::before_death>, [](const Argument& value, Decision& d) { d.health = std::max(value.number(), 0.0); }},
  {"assists", hooks<Hook::on_death, Hook::on_kill>, [](Machine& m, const ScriptEvent& e) { push_units(m, e.units); }},
  {"victims", hooks<Hook::on_end>, [](Machine& m, const ScriptEvent& e) { push_units(m, e.units); }},
  {"reason", hooks<Hook::on_end>,
   [](Machine& m, const ScriptEvent& e) { e.pose ? lua_pushnil(m.lua) : push_text(m.lua, ending_names.at(static_cast<std::size_t>(e.reason))); }},
  {"text", hooks<Hook::on_message>, [](Machine& m, const ScriptEvent& e) { push_value(m.lua, e.value); }},
  {"value", hooks<Hook::on_timer>, [](Machine& m, const ScriptEvent& e) { push_value(m.lua, e.value); }},
  {"collider", contact_hooks, [](Machine& m, const ScriptEvent& e) { push_value(m.lua, e.value); }},
  {"handled", hooks<Hook::on_think>, [](Machine& m, const ScriptEvent& e) { push_flag(m, e.decision.taken_over); },
   hooks<Hook::on_think>, [](const Argument& value, Decision& d) { d.taken_over = value.flag(); }},
}};
// clang-format on

int read_event(Machine& machine) {
  const EventField& field = event_fields.at(find_member(machine, "event field").index);
  holds(field.has, machine.hook) ? field.push(machine, *machine.event) : lua_pushnil(machine.lua);
  return 1;
}

int write_event(Machine& machine) {
  const EventField& field = event_fields.at(find_member(machine, "event field").index);
  if (!holds(field.changes, machine.hook))
    machine.fail(fmt::format("{} cannot change e.{}",
                             hook_names.at(static_cast<std::size_t>(machine.hook)), field.name));
  field.set(Argument(machine, 3, field.name), machine.event->decision);
  if (std::vector<std::string>* trace = machine.trace())
    trace->push_back(fmt::format("e.{} = {}", field.name, describe_value(machine.lua, 3, true)));
  return 0;
}

template <class Field>
struct NamedField {
  const char* name;
  Field field;
};

constexpr std::array<NamedField<CastField>, 9> cast_fields{{{"caster", CastField::caster},
                                                            {"skill", CastField::skill},
                                                            {"rank", CastField::rank},
                                                            {"origin", CastField::origin},
                                                            {"position", CastField::position},
                                                            {"yaw", CastField::yaw},
                                                            {"target", CastField::target},
                                                            {"held", CastField::held},
                                                            {"move_order", CastField::move_order}}};

constexpr std::array<NamedField<StatusField>, 6> status_fields{
    {{"name", StatusField::name},
     {"caster", StatusField::caster},
     {"rank", StatusField::rank},
     {"stacks", StatusField::stacks},
     {"shield", StatusField::shield},
     {"remaining", StatusField::remaining}}};

int read_fields(Machine& machine, std::string_view what, const auto& fields) {
  const FoundMember member = find_member(machine, what);
  if (member.kind == MemberKind::variable) push_variable(machine, member.index);
  if (member.kind == MemberKind::field)
    push_value(machine.lua, machine.world().read(fields.at(member.index).field));
  return 1;
}

int write_variable(Machine& machine, std::string_view holder) {
  const FoundMember member = find_variable(machine, holder);
  if (member.kind != MemberKind::variable)
    machine.fail(fmt::format("{}.{} can only be read", holder, lua_tostring(machine.lua, 2)));
  assign(machine, member.index, {}, 3, holder);
  return 0;
}

int read_cast(Machine& machine) {
  return read_fields(machine, "cast field or variable", cast_fields);
}
int write_cast(Machine& machine) { return write_variable(machine, "cast"); }
int read_status(Machine& machine) {
  return read_fields(machine, "status field or variable", status_fields);
}
int write_status(Machine& machine) { return write_variable(machine, "status"); }

int edit_status(Machine& machine) {
  const int arguments = lua_gettop(machine.lua);
  Options options(Argument(machine, 2, "what to set"));
  EditStatus edit;
  if (const Argument stacks = options["stacks"]) edit.stacks = stacks.count(0, 10'000);
  if (const Argument shield = options["shield"]) edit.shield = shield.health();
  if (const Argument left = options["remaining"]) edit.left = left.time();
  options.finish();
  ask(machine, arguments, edit);
  return 0;
}

int end_status(Machine& machine) {
  ask(machine, lua_gettop(machine.lua), EditStatus{.stacks = 0});
  return 0;
}

constexpr std::array<Function, 2> status_methods{
    {{"set", native<edit_status>}, {"remove", native<end_status>}}};

int read_room(Machine& machine) {
  const ScriptReader& world = machine.world();
  if (const FoundMember member = find_member(machine, "room variable");
      member.kind == MemberKind::variable) {
    push_variable(machine, member.index);
  } else {
    push_number(machine.lua, static_cast<double>(world.now().count - 1) / world.game().tick_rate);
  }
  return 1;
}

int write_room(Machine& machine) {
  if (machine.reading != nullptr) return write_variable(machine, "room");
  if (!lua_isfunction(machine.lua, 3))
    machine.fail("a room's variable gets its first value in the game file, or in room.on_start");
  declare(machine, HandlerOwner::room, 0, 2, 3);
  return 0;
}

/// Replaces the table of members on top of the stack with the object.
void make_object(lua_State* lua, const char* name, lua_CFunction read, lua_CFunction write) {
  make_metatable(lua, name, read, write);
  lua_newuserdatauv(lua, 0, 0);
  lua_insert(lua, -2);
  lua_setmetatable(lua, -2);
}

}  // namespace

void fail_member(Machine& machine, std::string_view what) {
  lua_State* lua = machine.lua;
  std::set<std::string_view> known;
  for (lua_pushnil(lua); lua_next(lua, lua_upvalueindex(1)) != 0; lua_pop(lua, 1))
    known.insert(lua_tostring(lua, -2));
  machine.fail(
      unknown_name(what, describe_value(lua, 2, false), std::vector(known.begin(), known.end())));
}

FoundMember find_variable(Machine& machine, std::string_view holder) {
  lua_State* lua = machine.lua;
  lua_pushvalue(lua, 2);
  if (lua_rawget(lua, lua_upvalueindex(1)) == LUA_TNIL) {
    machine.fail(
        fmt::format("no {0} variable \"{1}\"; declare it in the game file, as variable.{0}.{1} = 0",
                    holder, describe_value(lua, 2, false)));
  }
  return find_member(machine, holder);
}

void open_objects(Machine& machine) {
  lua_State* lua = machine.lua;
  lua_newtable(lua);
  add_fields(lua, event_fields);
  make_object(lua, "event", native<read_event>, native<write_event>);
  machine.event_object = luaL_ref(lua, LUA_REGISTRYINDEX);

  lua_newtable(lua);
  add_fields(lua, cast_fields);
  add_variables(machine, VariableScope::cast);
  make_object(lua, "cast", native<read_cast>, native<write_cast>);
  machine.cast_object = luaL_ref(lua, LUA_REGISTRYINDEX);

  lua_newtable(lua);
  add_fields(lua, status_fields);
  set_functions(lua, status_methods);
  add_variables(machine, VariableScope::status);
  make_object(lua, "status", native<read_status>, native<write_status>);
  machine.status_object = luaL_ref(lua, LUA_REGISTRYINDEX);

  lua_newtable(lua);
  add_member(lua, "time", MemberKind::field, 0);
  add_variables(machine, VariableScope::room);
  make_object(lua, "room", native<read_room>, native<write_room>);
  lua_setfield(lua, -2, "room");
}

void list_objects(ApiNames& names) {
  list_each("Event.", event_fields, names);
  list_each("Cast.", cast_fields, names);
  list_each("Status.", status_fields, names);
  list_each("Status:", status_methods, names);
  names.emplace_back("Room.time");
}

}  // namespace riposte::script
