// The examples at the foot of each command's help.
#pragma once

#include <CLI/CLI.hpp>

namespace riposte {

inline void add_examples(CLI::App& program) {
  const auto add = [](CLI::App& command, std::initializer_list<const char*> lines) {
    std::string footer = "Examples:";
    for (const char* line : lines) footer.append("\n  ").append(line);
    command.footer(footer);
  };
  const auto of = [&](const char* name) -> CLI::App& { return *program.get_subcommand(name); };
  add(program, {"riposte serve", "riposte check game.toml", "riposte explain --help"});
  add(of("serve"), {"riposte serve game.toml --journal journal",
                    "riposte serve game.toml --bind 0.0.0.0 --token-key token.key",
                    "RIPOSTE_PORT=9000 RIPOSTE_LOG_FORMAT=json riposte serve"});
  add(of("token"), {"riposte token --token-key token.key --player ann --room duel --expires 10m"});
  add(of("check"), {"riposte check game.toml"});
  add(of("test"), {"riposte test scenarios", "riposte test -v scenarios/cleave.toml"});
  add(of("judge"),
      {"riposte judge cases.jsonl",
       R"(echo '{"area":{"shape":"circle","radius":5},"body":{"shape":"point","at":[3,0,4]}}' | riposte judge)"});
  add(of("path"),
      {"riposte path game.toml questions.jsonl",
       R"(echo '{"archetype":"hero","from":[0,0,0],"to":[9,0,20]}' | riposte path game.toml)"});
  for (CLI::App* command : {&of("map"), of("map").get_subcommand("import")}) {
    add(*command, {"riposte map import level.glb -o level.map --svg level.svg",
                   "riposte map import navmesh.obj -o level.map --navmesh --radius 0.5",
                   "riposte map import terrain.r16 -o terrain.map --scale 2 --height 600"});
  }
  add(of("replay"), {"riposte replay journal --verify", "riposte replay journal --events -"});
  add(of("audit"), {"riposte audit journal --sort hit-rate"});
  add(of("case"), {"riposte case journal ann --html ann.html"});
  add(of("explain"), {"riposte explain journal --victim ann --svg hit.svg"});
  add(of("view"), {"riposte view journal --room duel"});
  add(of("resume"), {"riposte resume journal --room duel", "riposte resume journal --retry"});
}

}  // namespace riposte
