// The files that the programs read.
#include <nlohmann/json.hpp>

#include "base/assert.hpp"
#include "fuzz/targets.hpp"
#include "support/test_journal.hpp"
#include "support/test_room.hpp"
#include "tools/judge.hpp"
#include "tools/review/audit.hpp"
#include "tools/review/case_file.hpp"
#include "tools/review/explain.hpp"
#include "tools/review/fault_reporter.hpp"
#include "tools/review/replay.hpp"
#include "tools/review/unpacked_case.hpp"

namespace riposte::fuzz {
namespace {

constexpr std::size_t most_played = 8;

/// Each of its first archetypes casts what it knows, at each kind of aim.
void play(World& world) {
  const Game& game = world.game();
  std::vector<Command> commands;
  for (std::uint32_t i = 0; i < std::min(game.archetypes.size(), most_played); ++i)
    commands.emplace_back(
        Spawn{ArchetypeId{i}, TeamId::none, Pose{{Length(300 * static_cast<int>(i))}}});
  world.step(commands);
  std::vector<EntityView> entities;
  for (std::size_t tick = 0; tick < 24; ++tick) {
    commands.clear();
    world.list(entities);
    for (const EntityView& entity : entities) {
      const auto& skills = game.archetypes[static_cast<std::size_t>(entity.archetype)].skills;
      const std::array<AimedAt, 4> aims{{{}, 90_deg, Position{}, entities.back().id}};
      if (!skills.empty())
        commands.emplace_back(
            Cast{entity.id, skills[tick / 4 % skills.size()].skill, aims.at(tick % 4)});
    }
    world.step(commands);
  }
}

void run_game_file(std::string_view input) {
  const std::array files{SourceFile{"game.toml", std::string(input)}};
  const LoadedGame game = restore_game(files);
  RIPOSTE_ASSERT(game || !game.error().empty());
  if (!game || (*game)->npcs.size() > 4 * most_played) return;
  World world = World::create(*game).value();
  play(world);
  const auto saved = Checkpoint::decode(world.save().encode(), *game);
  RIPOSTE_ASSERT(saved && World(*saved).hash() == world.hash());
}

Inputs game_file_seeds() {
  Inputs seeds{std::string(default_arena()),
               test::contents_of(test::source_file("tests/data/verbs.toml"))};
  for (const char* name : {"moba", "raid", "brawler", "proving_ground"}) {
    std::vector<SourceFile> files;
    load_game(test::source_file("tests/data/release-1/games/" + std::string(name) + "/game.toml"),
              {.files = &files})
        .value();
    std::string& text = seeds.emplace_back();
    for (const SourceFile& file : files) text += file.text;
    if (const std::size_t line = text.find("include ="); line != std::string::npos)
      text.insert(line, "#");
  }
  return seeds;
}

void run_judge_line(std::string_view input) {
  RIPOSTE_ASSERT(nlohmann::json::accept(judge_line(input, 1).json));
}

Inputs judge_line_seeds() {
  Inputs lines = test::lines_of(test::contents_of(test::source_file("tests/data/areas.jsonl")));
  lines.resize(200);
  return lines;
}

/// No fuzzer guesses a checksum. A part that starts with a label's first byte is written as it is,
/// and any other becomes a block: a byte for its kind and its format, one for each half of its
/// mark, and its content.
void run_journal(std::string_view input) {
  std::string segment;
  for (const std::string_view part : parts_of(input)) {
    const auto byte = [&](std::size_t place) { return static_cast<std::uint8_t>(part[place]); };
    if (part.size() < 3 || part[0] == journal::label_start[0]) {
      segment += part;
    } else {
      journal::append_block(segment, journal::BlockKind(byte(0) % 8), {Tick(byte(1)), byte(2)},
                            part.substr(3), byte(0) / 8);
    }
  }
  test::Folder folder;
  folder.write(journal::segment_path("room", 1).string(), segment);
  const review::Selection room{folder / "room"};
  review::run_replay(room, true, folder / "events");
  review::run_audit(room, "violations", true);
  review::run_explain(room, {.svg = folder / "hit.svg"});
}

Inputs blocks_of(std::string_view segment) {
  Inputs blocks;
  while (!segment.empty()) {
    const journal::Label label = journal::read_label(segment).value();
    const std::string mark{static_cast<char>((label.format * 8) + static_cast<int>(label.kind)),
                           static_cast<char>(label.before.tick.count),
                           static_cast<char>(label.before.sequence)};
    blocks.push_back(mark +
                     journal::unpack(segment.substr(journal::label_size, label.size)).value());
    segment.remove_prefix(journal::label_size + label.size);
  }
  return blocks;
}

Inputs journal_seeds() {
  test::TestJournal test_journal("tests/data/duel.toml");
  test::TestRoom harness(test_journal.game, {}, test_journal.recording());
  test::Player& ann = harness.join({.name = "ann", .archetype = "knight"});
  harness.join({.name = "bob", .archetype = "knight"});
  harness.ask("/batch", R"({"items": [{"entity": 2, "teleport": {"at": [0, 0, 1]}},
                                    {"entity": 1, "teleport": {"at": [0, 0, 0]}}], "key": "k"})");
  ann.cast("smash");
  harness.step(2);
  harness.room().suspend(harness.now());
  test_journal.finish();

  const std::string segment = test::contents_of(journal::segment_path(test_journal.room(), 1));
  const Inputs blocks = blocks_of(segment);
  // In the last, the world starts from the checkpoint that has entities in it.
  Inputs seeds{segment, joined(blocks), joined({blocks.front(), blocks.back(), blocks.at(2)})};
  for (const auto& room : journal::rooms_in(test::source_file("tests/data/release-1/journal"))) {
    const std::string name = journal::read_header(room).value().room;
    if (name == "referee-stopped" || name == "vacant_slot-killed")
      seeds.push_back(joined(blocks_of(test::contents_of(journal::segments_in(room).front()))));
  }
  return seeds;
}

void run_case_file(std::string_view input) {
  test::Folder folder;
  folder.write("case.html", std::string(input));
  review::Selection selection{folder / "case.html"};
  if (review::UnpackedCase unpacked; unpacked.open(selection))
    review::run_replay(selection, true, "");
}

Inputs case_file_seeds() {
  review::FaultReporter reporter;
  const auto rooms = journal::rooms_in(test::source_file("tests/data/journal-1/rooms"));
  const std::string html = review::html_of(review::make_case(rooms, "cheater-1", reporter).value());
  const std::string tag(review::segment_tag);
  return {html.substr(html.find(tag)),
          tag + "room/" + journal::segment_path("", 1).string() + "\">AAAA</script>"};
}

}  // namespace

Target game_files() { return {"game_files", run_game_file, game_file_seeds}; }
Target judge_lines() { return {"judge_lines", run_judge_line, judge_line_seeds}; }
Target journals() { return {"journals", run_journal, journal_seeds}; }
Target case_files() { return {"case_files", run_case_file, case_file_seeds}; }

}  // namespace riposte::fuzz
