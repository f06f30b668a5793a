// A file gives a handler to something by assigning it, as in `function skill.rend.on_hit(e)`.
#include <algorithm>

#include <fmt/format.h>

#include "script/api.hpp"
#include "script/hooks.hpp"
#include "script/values.hpp"

namespace riposte::script {
namespace {

struct OwnerKind {
  const char* name;
  Lexicon Vocabulary::* names;
  HookSet hooks;
};

/// In the order of `HandlerOwner`.
constexpr std::array<OwnerKind, handler_owner_count> owner_kinds{{
    {"skill", &Vocabulary::skills, cast_hooks | attacker_hooks | hooks<Hook::on_kill>},
    {"projectile", &Vocabulary::skills, attacker_hooks | hooks<Hook::on_end>},
    {"status", &Vocabulary::statuses,
     unit_hooks | hooks<Hook::on_add, Hook::on_pulse, Hook::on_end>},
    {"archetype", &Vocabulary::archetypes, unit_hooks | contact_hooks},
    {"trigger", &Vocabulary::triggers, contact_hooks},
    {"timer", nullptr, hooks<Hook::on_timer>},
    {"room", nullptr, unit_hooks | hooks<Hook::on_start>},
}};

const OwnerKind& kind_of(HandlerOwner owner) {
  return owner_kinds.at(static_cast<std::size_t>(owner));
}

std::vector<std::string_view> names_in(HookSet set) {
  std::vector<std::string_view> names;
  for (std::size_t i = 0; i < hook_count; ++i) {
    if (holds(set, static_cast<Hook>(i))) names.push_back(hook_names.at(i));
  }
  return names;
}

/// What `skill`, or `skill.rend`, stands for.
struct OwnerHandle {
  HandlerOwner owner{};
  bool named = false;
  std::optional<std::uint32_t> index;  ///< Empty if the game lacks that name.
};

const OwnerHandle& handle_of(Machine& machine) {
  if (machine.reading != nullptr)
    machine.fail("this is only for declaring handlers; the event has e.skill, e.status and e.self");
  return *static_cast<const OwnerHandle*>(lua_touserdata(machine.lua, 1));
}

void complain_here(Machine& machine, std::string message) {
  ScriptError error = machine.here();
  error.message = std::move(message);
  machine.complain(std::move(error));
}

void push_handle(lua_State* lua, OwnerHandle handle);

int index_owner(Machine& machine) {
  const OwnerHandle& handle = handle_of(machine);
  const std::string_view name = Argument(machine, 2, "its name").text();
  if (handle.named || handle.owner == HandlerOwner::timer)
    machine.fail("a handler cannot be read back; to share one, make it a local function first");
  const Lexicon& known = machine.names.*kind_of(handle.owner).names;
  if (!known.find(name)) complain_here(machine, known.complaint(name));
  push_handle(machine.lua, {handle.owner, true, known.find(name)});
  return 1;
}

int assign_handler(Machine& machine) {
  const OwnerHandle& handle = handle_of(machine);
  if (handle.owner == HandlerOwner::timer) {
    declare(machine, handle.owner, static_cast<std::uint32_t>(machine.declared.timers.size()), 2,
            3);
  } else if (!handle.named) {
    complain_here(machine, fmt::format("a handler is named in full, as in {}.NAME.{}",
                                       kind_of(handle.owner).name,
                                       names_in(kind_of(handle.owner).hooks).front()));
  } else if (handle.index) {
    declare(machine, handle.owner, *handle.index, 2, 3);
  }
  return 0;
}

void push_handle(lua_State* lua, OwnerHandle handle) {
  new (lua_newuserdatauv(lua, sizeof handle, 0)) OwnerHandle(handle);
  if (luaL_newmetatable(lua, "declaration") != 0)
    set_functions(lua, std::array<Function, 2>{{{"__index", native<index_owner>},
                                                {"__newindex", native<assign_handler>}}});
  lua_setmetatable(lua, -2);
}

}  // namespace

void declare(Machine& machine, HandlerOwner owner, std::uint32_t index, int key, int function) {
  lua_State* lua = machine.lua;
  const OwnerKind& kind = kind_of(owner);
  const std::string_view word = Argument(machine, key, "a handler's name").text(128);
  const bool is_timer = owner == HandlerOwner::timer;
  const auto hook =
      is_timer ? Hook::on_timer
               : static_cast<Hook>(std::ranges::find(hook_names, word) - hook_names.begin());
  const std::string name =
      kind.names != nullptr
          ? fmt::format("{}.{}.{}", kind.name, (machine.names.*kind.names).names().at(index), word)
          : fmt::format("{}.{}", kind.name, word);
  Declared& declared = machine.declared;
  machine.charge(10 + (declared.handlers.size() / 64));
  const auto earlier = std::ranges::find(
      declared.handlers, name,
      [](const ScriptHandler& one) -> const std::string& { return one.place.name; });
  if (!holds(kind.hooks, hook)) {
    complain_here(machine,
                  unknown_name(fmt::format("{} handler", kind.name), word, names_in(kind.hooks)));
  } else if (!lua_isfunction(lua, function) || lua_iscfunction(lua, function) != 0) {
    complain_here(machine, name + " must be a function of your own");
  } else if (earlier != declared.handlers.end()) {
    complain_here(machine, fmt::format("{} is also declared at {}:{}", name, earlier->place.file,
                                       earlier->place.line));
  } else {
    lua_Debug written;
    lua_pushvalue(lua, function);
    lua_getinfo(lua, ">Su", &written);
    if (written.nparams > 1)
      complain_here(
          machine, name + " takes one argument, the event; declare it with a dot, and not a colon");
    const ScriptError place = machine.place_of(written.source, written.linedefined);
    declared.handlers.push_back({owner, index, hook, {name, place.file, place.line}});
    if (is_timer) declared.timers.emplace_back(word);
    lua_pushvalue(lua, function);
    declared.functions.push_back(luaL_ref(lua, LUA_REGISTRYINDEX));
  }
}

void open_declarations(Machine& machine) {
  for (std::size_t i = 0; i < static_cast<std::size_t>(HandlerOwner::room); ++i) {
    push_handle(machine.lua, {static_cast<HandlerOwner>(i)});
    lua_setfield(machine.lua, -2, owner_kinds.at(i).name);
  }
}

void list_declarations(ApiNames& names) {
  for (const OwnerKind& kind : owner_kinds) {
    names.emplace_back(kind.name);
    for (const std::string_view hook : names_in(kind.hooks & ~hooks<Hook::on_timer>))
      names.push_back(fmt::format("{}.{}", kind.name, hook));
  }
}

}  // namespace riposte::script
