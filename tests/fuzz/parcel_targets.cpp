// A parcel from a backend, and a game file to which a running world is patched.
#include <boost/crc.hpp>

#include "base/assert.hpp"
#include "fuzz/targets.hpp"
#include "game_file/game_file.hpp"
#include "journal/parcel.hpp"
#include "support/arena.hpp"
#include "support/files.hpp"

namespace riposte::fuzz {
namespace {

constexpr std::size_t checksum_bytes = 4;

World brawl_in(const std::shared_ptr<const Game>& game, int ticks) {
  std::mt19937_64 random(1);
  World world = World::create(game).value();
  for (; ticks > 0; --ticks)
    world.step(test::random_commands(world, game->npcs.size() + 12, random));
  return world;
}

/// Whatever a world has taken in, it must play on, and its checkpoint must load.
void play_on(World& world) {
  std::mt19937_64 random(2);
  for (int tick = 0; tick < 12; ++tick) world.step(test::random_commands(world, 0, random));
  const auto saved = Checkpoint::decode(world.save().encode(), world.shared_game());
  RIPOSTE_ASSERT(saved && World(*saved).hash() == world.hash());
}

const World& cookbook_brawl() {
  static const World world =
      brawl_in(load_game(test::source_file("examples/cookbook/game.toml")).value(), 300);
  return world;
}

/// The input has no checksum, which would turn every mutation away.
void import_parcel(std::string_view input) {
  boost::crc_32_type crc;
  crc.process_bytes(input.data(), input.size());
  std::string bytes(input);
  for (std::size_t i = 0; i < checksum_bytes; ++i)
    bytes += static_cast<char>(crc.checksum() >> (8 * i));
  const auto parcel = journal::decode_parcel(bytes);
  if (!parcel) return;

  World world(cookbook_brawl().save());
  const std::vector<Command> commands{Import{.character = parcel->state, .others = {EntityId{1}}}};
  const bool fits = world.preview(std::get<Import>(commands.front())).has_value();
  EntityId entity{};
  for (const Event& event : world.step(commands)) {
    const auto* spawned = std::get_if<Spawned>(&event);
    if (spawned != nullptr && spawned->command == 0) entity = spawned->entity;
  }
  RIPOSTE_ASSERT(fits == (entity != EntityId::none));
  if (!fits) return;
  RIPOSTE_ASSERT(world.preview({world.export_character(entity).value().bytes}));
  play_on(world);
}

Inputs parcel_seeds() {
  Inputs seeds;
  std::vector<EntityView> entities;
  cookbook_brawl().list(entities);
  for (const EntityView& entity : entities) {
    const auto exported = cookbook_brawl().export_character(entity.id);
    if (!exported) continue;
    const std::string bytes =
        journal::encode(journal::CharacterParcel{.id = {"character", 1},
                                                 .player = "ann",
                                                 .properties = {{0, {{"gold", {"5"}}}}},
                                                 .state = exported->bytes});
    seeds.push_back(bytes.substr(0, bytes.size() - checksum_bytes));
  }
  return seeds;
}

std::string brawl_file() { return test::contents_of(test::source_file("tests/data/brawl.toml")); }

/// The input's first part numbers some lines to leave out of the second, since a file whose letters
/// are changed seldom loads.
void patch_world(std::string_view input) {
  static const World before = brawl_in(test::game_of(brawl_file()), 200);
  const std::vector<std::string_view> parts = parts_of(input);
  std::string text;
  std::size_t number = 0;
  for (const std::string& line : test::lines_of(std::string(parts.back()))) {
    const std::string_view gaps = parts.size() > 1 ? parts.front() : "";
    if (gaps.find(static_cast<char>(++number)) == std::string_view::npos) text += line + "\n";
  }
  const std::array files{SourceFile{"game.toml", text}};
  const LoadedGame game = restore_game(files);
  if (!game) return;
  std::vector<std::string> notes;
  auto patched = before.patched(*game, notes);
  // Every refusal has a cause that it can name.
  RIPOSTE_ASSERT(patched || patched.error().front().field != "game");
  if (patched) play_on(*patched);
}

Inputs patch_seeds() {
  Inputs seeds;
  for (int line = 20; line < 180; line += 8)
    seeds.push_back(joined({std::string(1, static_cast<char>(line)), brawl_file()}));
  return seeds;
}

}  // namespace

Target parcels() { return {"parcels", import_parcel, parcel_seeds}; }
Target patches() { return {"patches", patch_world, patch_seeds}; }

}  // namespace riposte::fuzz
