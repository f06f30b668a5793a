// A script that misbehaves is stopped and named, and does nothing.
#include <cmath>

#include <fmt/format.h>
#include <lua.hpp>

#include "script/portable_math.hpp"
#include "support/arena.hpp"

namespace riposte::test {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

constexpr std::string_view monks = R"(
  variable.room.note = false
  archetype.monk = { health = 100, body.shape = "point", skills = ["poke"] }
  skill.poke = { aim = "unit", range = 5, damage = 10 })";

/// One monk pokes another on two ticks. The handler asks for damage, and on line 4 runs that text.
Arena poked_with(std::string_view line, std::string_view top = "") {
  Arena arena(game_of(monks, fmt::format("{}\nfunction skill.poke.on_hit(e)\n"
                                         "  e.target:apply{{ damage = 1 }}\n  {}\nend",
                                         top, line)));
  const EntityId caster = arena.spawn("monk", at(0, 0));
  const EntityId victim = arena.spawn("monk", at(0, 1));
  arena.cast(caster, "poke", victim).step().cast(caster, "poke", victim).step();
  return arena;
}

ScriptValue value_of(std::string_view expression) {
  Arena arena = poked_with(fmt::format("room.note = {}", expression));
  for (const ScriptFailed& failure : arena.all<ScriptFailed>()) ADD_FAILURE() << failure.message;
  return arena.world().variables_of(EntityId::none).at(0).second;
}

std::string script_mistakes(std::string_view lua, std::string_view toml = "") {
  try {
    game_of(fmt::format("{}\n{}", monks, toml), lua);
  } catch (const std::invalid_argument& mistakes) {
    return mistakes.what();
  }
  return "none";
}

TEST(Sandbox, CarriesOutWhatASoundHandlerAsks) {
  const Arena arena = poked_with("");
  EXPECT_THAT(arena.all<ScriptFailed>(), IsEmpty());
  EXPECT_EQ(arena[EntityId{2}].health, 78_hp);
}

TEST(Sandbox, StopsAndNamesAHandlerAndPlaysOnWithoutItsEffects) {
  const std::string_view top =
      "local shared = { n = 0 } local function deep(n) return 1 + deep(n + 1) end";
  for (const auto& [line, message] : std::vector<std::pair<std::string_view, std::string_view>>{
           {"while true do end", "run out of steps"},
           {"::again:: goto again", "run out of steps"},
           {"local function f() return f() end f()", "run out of steps"},
           {"local function f(n) return 1 + f(n + 1) end f(1)", "more than 100 deep"},
           {"local t = {} for i = 1, 1e9 do t[i] = { i } end", "run out of steps"},
           {"local s = 'x' for _ = 1, 60 do s = s .. s end", "more than 8,192 bytes"},
           {"local t = {} for i = 1, 9000 do t[i] = 'xx' end table.concat(t)", "8,192 bytes"},
           {"while true do find{} end", "run out of steps"},
           {"local t = shared t.n = 1", "keeps nothing between calls"},
           {"table.insert(shared, 1)", "keeps nothing between calls"},
           {"local m = math m.pi = 3", "keeps nothing between calls"},
           {"room.note = {}", "note"},
           {"e.self.luck = 1", "variable.entity.luck"},
           {"e.self:start('poke')", "needs a target"},
           {"e.self:add_status('dizzy')", "dizzy"},
           {"e.self:apply{ damage = 0 / 0 }", "damage"},
           {"error('on purpose')", "on purpose"}}) {
    SCOPED_TRACE(line);
    const Arena arena = poked_with(line, top);
    const std::vector<ScriptFailed> failures = arena.all<ScriptFailed>();
    ASSERT_EQ(failures.size(), 2);
    EXPECT_EQ(failures[0], failures[1]);
    EXPECT_EQ(failures[0].handler, "skill.poke.on_hit");
    EXPECT_EQ(failures[0].file, "main.lua");
    EXPECT_EQ(failures[0].line, 4);
    EXPECT_THAT(failures[0].message, HasSubstr(message));
    EXPECT_EQ(arena[EntityId{2}].health, 80_hp);
  }
}

TEST(Sandbox, UndoesTheVariablesOfACallThatFails) {
  Arena arena = poked_with("room.note = 5 error('no')");
  EXPECT_EQ(arena.world().variables_of(EntityId::none).at(0).second, ScriptValue(false));
}

TEST(Sandbox, EndsHandlersThatSetEachOtherOffWithoutEnd) {
  const Arena arena = poked_with("", "function room.on_hurt(e) e.self:apply{ damage = 1 } end");
  EXPECT_EQ(arena.all<ScriptFailed>().at(0).handler, "room.on_hurt");
  EXPECT_GT(arena[EntityId{2}].health, 0_hp);
}

TEST(Sandbox, HasNothingThatReachesOutside) {
  for (const std::string name :
       {"io", "os", "require", "dofile", "load", "loadfile", "debug", "package", "coroutine",
        "pcall", "setmetatable", "rawset", "collectgarbage", "next", "_G"}) {
    EXPECT_THAT(script_mistakes("function room.on_start()\n  print(" + name + ")\nend"),
                AllOf(HasSubstr("main.lua:2"), HasSubstr(name)));
  }
}

TEST(Sandbox, FindsMistakesByLineBeforeAnyRoomRuns) {
  for (const auto& [lua, words] : std::vector<std::pair<std::string_view, std::string_view>>{
           {"\nif then end", "near 'then'"},
           {"\nfunction skill.poke.on_hti(e) end", "on_hit"},
           {"\nfunction skill.pok.on_hit(e) end", "poke"},
           {"\nfunction skill.poke:on_hit(e) end", "colon"},
           {"function room.on_start()\n  count = 1\nend", "count"},
           {"local count = 0\nfunction room.on_start() count = count + 1 end", "count"},
           {"function room.on_start() end\nfunction room.on_start() end", "also declared"},
           {"\nwhile true do end", "steps to load"},
           {"\nfind{}", "no world"}})
    EXPECT_THAT(script_mistakes(lua), AllOf(HasSubstr("main.lua:2"), HasSubstr(words))) << lua;
  EXPECT_THAT(script_mistakes("", "skill.poke.cooldown = '= 1 +'"), HasSubstr("test.toml:6"));
  EXPECT_EQ(script_mistakes("\xEF\xBB\xBF-- Saved on Windows.\r\nfunction room.on_start() end\r\n"),
            "none");
}

TEST(Sandbox, CountsAnExpressionThatFailsAsZeroAndNamesItsKey) {
  Arena arena(game_of(R"(archetype.monk = { health = 100, body.shape = "point", skills = ["poke"] }
    skill.poke = { aim = "unit", range = 5, damage = "= 10 + caster.owner.health" })"));
  const EntityId caster = arena.spawn("monk", at(0, 0));
  const EntityId victim = arena.spawn("monk", at(0, 1));
  arena.cast(caster, "poke", victim).step();
  EXPECT_THAT(arena.hits(), ElementsAre(HitOn(victim, 0)));
  EXPECT_EQ(arena.all<ScriptFailed>().at(0).line, 2);
  EXPECT_THAT(arena.all<ScriptFailed>().at(0).handler, HasSubstr("damage"));
}

TEST(Sandbox, ShowsNoAddressAndNoOrderOfLuasOwn) {
  EXPECT_EQ(value_of("(function() local s = '' for k in pairs{ b = 1, a = 1, [2] = 1, c = 1, 1 } "
                     "do s = s .. k end "
                     "return s end)()"),
            ScriptValue("12abc"));
  EXPECT_THAT(std::get<std::string>(value_of("tostring({}) .. tostring(print)")),
              ::testing::Not(HasSubstr("0x")));
}

// These two fail if script/redirect.cmake no longer reaches into Lua's library.

TEST(Sandbox, RaisesToPowersWithOurOwnFunction) {
  const double ours = script::portable_pow(1.7, 90.3);
  EXPECT_NE(ours, std::pow(1.7, 90.3)) << "choose operands that tell the two apart";
  EXPECT_EQ(value_of("(e.rank + 0.7) ^ 90.3 / 2 ^ 60"), ScriptValue(std::ldexp(ours, -60)));
}

TEST(Sandbox, HashesStringsAlikeInEveryState) {
  const auto order_of_keys = [](lua_State* lua) {
    std::string order;
    lua_newtable(lua);
    for (char key = 'a'; key <= 'z'; ++key) {
      lua_pushboolean(lua, 1);
      lua_setfield(lua, -2, std::string(3, key).c_str());
    }
    for (lua_pushnil(lua); lua_next(lua, -2) != 0; lua_pop(lua, 1)) order += *lua_tostring(lua, -2);
    return order;
  };
  const std::unique_ptr<lua_State, decltype(&lua_close)> first(luaL_newstate(), lua_close);
  const std::unique_ptr<lua_State, decltype(&lua_close)> second(luaL_newstate(), lua_close);
  EXPECT_EQ(order_of_keys(first.get()), order_of_keys(second.get()));
}

}  // namespace
}  // namespace riposte::test
