// A game's Lua, and through it every function that the engine gives a script.
#include <fmt/format.h>

#include "base/assert.hpp"
#include "fuzz/targets.hpp"
#include "game_file/game_file.hpp"
#include "support/arena.hpp"
#include "support/files.hpp"

namespace riposte::fuzz {
namespace {

/// A world that is traced, and one that is restored as it goes, must stay alike.
void run_script(std::string_view input) {
  static const std::string toml =
      "scripts = ['main.lua']\n" + test::contents_of(test::source_file("tests/data/verbs.toml"));
  const std::array files{SourceFile{"game.toml", toml}, SourceFile{"main.lua", std::string(input)}};
  const LoadedGame game = restore_game(files);
  RIPOSTE_ASSERT(game || !game.error().empty());
  if (!game) return;
  World traced = World::create(*game).value();
  World restored(traced.save());
  std::mt19937_64 random(input.size());
  for (int tick = 0; tick < 32; ++tick) {
    std::vector<Command> commands = test::random_commands(traced, 6, random);
    commands.emplace_back(Cast{EntityId{2}, static_cast<SkillId>(tick % 2), EntityId{3}});
    commands.emplace_back(Signal{EntityId{2}, "buy sword"});
    Inquiry inquiry;
    RIPOSTE_ASSERT(traced.step(commands, &inquiry) == restored.step(commands));
    RIPOSTE_ASSERT(traced.hash() == restored.hash());
    if (tick % 8 != 7) continue;
    const auto saved = Checkpoint::decode(restored.save().encode(), *game);
    RIPOSTE_ASSERT(saved);
    restored = World(*saved);
  }
}

/// Each of the lines of that file, in each of several handlers.
Inputs script_seeds() {
  constexpr std::array handlers{"room.on_hurt",          "status.burn.on_pulse",
                                "skill.poke.before_hit", "archetype.imp.choose_target",
                                "room.before_death",     "room.on_message",
                                "room.before_heal",      "status.burn.on_end"};
  Inputs seeds;
  for (const std::string& line :
       test::lines_of(test::contents_of(test::source_file("tests/data/script_calls.txt")))) {
    std::string& seed = seeds.emplace_back(
        fmt::format("local function act(e) local u, v = e.self, e.target or e.self {} end\n"
                    "function timer.later(e) print(e.value) end\n",
                    line));
    for (const char* handler : handlers) seed += fmt::format("{} = act\n", handler);
  }
  return seeds;
}

}  // namespace

Target scripts() { return {"scripts", run_script, script_seeds}; }

}  // namespace riposte::fuzz
