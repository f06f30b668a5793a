#include "bench/handlers.hpp"

#include <algorithm>

#include <benchmark/benchmark.h>
#include <lua.hpp>

#include "support/arena.hpp"

namespace riposte::bench {
namespace {

constexpr int calls = 1000;

/// The least that a binding can do: tell its fields apart by their first letters.
int read_field(lua_State* lua) {
  const auto* fields = static_cast<const double*>(lua_touserdata(lua, 1));
  lua_pushnumber(lua, fields[*lua_tostring(lua, 2) % 4]);
  return 1;
}

/// With `bound`, the fields are a C object's, and a hook counts the steps. Otherwise they are a
/// table's.
void call_bare(benchmark::State& state, bool bound) {
  const std::unique_ptr<lua_State, decltype(&lua_close)> owned(luaL_newstate(), lua_close);
  lua_State* lua = owned.get();
  luaL_dostring(lua,
                "return function(u) return u.health + u.max_health + u.yaw + u.shield end, "
                "{ health = 1, max_health = 2, yaw = 3, shield = 4 }");
  if (bound) {
    std::fill_n(static_cast<double*>(lua_newuserdatauv(lua, 4 * sizeof(double), 0)), 4, 1.0);
    lua_newtable(lua);
    lua_pushcfunction(lua, read_field);
    lua_setfield(lua, -2, "__index");
    lua_setmetatable(lua, -2);
    lua_sethook(lua, [](lua_State*, lua_Debug*) {}, LUA_MASKCOUNT, 1000);
  }
  for ([[maybe_unused]] auto round : state) {
    for (int i = 0; i < calls; ++i) {
      lua_pushvalue(lua, 1);
      lua_pushvalue(lua, -2);
      if (lua_pcall(lua, 1, 1, 0) != LUA_OK) state.SkipWithError("the call has failed");
      lua_pop(lua, 1);
    }
  }
}

World pulsing(std::string_view lua) {
  World world = World::create(test::game_of(R"(
    game.tick_rate = 50
    status.ticking.pulse = "20ms"
    archetype.monk = { health = 100, body.shape = "point", passives = ["ticking"] })",
                                            lua))
                    .value();
  std::vector<Command> spawns;
  spawns.reserve(calls);
  for (int i = 0; i < calls; ++i) spawns.emplace_back(Spawn{.pose = Pose{{Length(10'000 * i)}}});
  world.step(spawns);
  return world;
}

void step_pulses(benchmark::State& state, std::string_view lua) {
  World world = pulsing(lua);
  for ([[maybe_unused]] auto tick : state) {
    if (!world.step({}).empty()) state.SkipWithError("a handler has failed");
  }
}

constexpr std::string_view small_handler = R"(
  function status.ticking.on_pulse(e)
    local u = e.self
    return u.health + u.max_health + u.yaw + u.shield
  end)";

}  // namespace

void register_handlers() {
  benchmark::RegisterBenchmark("handler/lua", call_bare, true)->Unit(benchmark::kMillisecond);
  benchmark::RegisterBenchmark("handler/lua_table", call_bare, false)
      ->Unit(benchmark::kMillisecond);
  benchmark::RegisterBenchmark("handler/riposte", step_pulses, small_handler)
      ->Unit(benchmark::kMillisecond);
  benchmark::RegisterBenchmark("handler/none", step_pulses, "")->Unit(benchmark::kMillisecond);
}

}  // namespace riposte::bench
