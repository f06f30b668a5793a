// Drives rooms with every action and input at random, and saves, restores and compares as it goes.
// A feature that adds state belongs in one of the games below. RIPOSTE_SEEDS=FIRST-LAST runs other
// seeds than the usual few.
#include <set>

#include "support/journaled_room.hpp"
#include "support/random_messages.hpp"
#include "support/seeds.hpp"

namespace riposte::test {
namespace {

using ::testing::IsEmpty;

constexpr const char* game_of_everything = "tests/data/release-1/games/everything/game.toml";

World restored(const World& world, const std::shared_ptr<const Game>& game) {
  const auto saved = Checkpoint::decode(world.save().encode(), game);
  if (!saved) throw std::runtime_error("its own bytes " + saved.error().problem);
  return World(*saved);
}

/// All that can be seen of it from outside, much of which is not stored but worked out again.
auto views_of(const World& world) {
  std::vector<EntityView> entities;
  world.list(entities);
  std::vector<std::tuple<std::vector<double>, Gait, Kit, int>> details;
  for (const EntityView& entity : entities) {
    Kit kit;
    world.read_kit(entity.id, kit);
    const std::span attributes = world.attributes_of(entity.id);
    details.emplace_back(std::vector(attributes.begin(), attributes.end()),
                         world.gait_of(entity.id), kit, world.saved_strides(entity.id));
  }
  return std::tuple(entities, details, world.named_walls(), world.hash(), world.save().encode());
}

/// Does not wait for the answer.
ControlRequestPtr post_batch(TestRoom& harness, const std::vector<v1::Item>& items) {
  auto pending = std::make_shared<ControlRequest>();
  pending->return_to([](const ControlRequestPtr&) {});
  pending->request.mutable_batch()->mutable_items()->Add(items.begin(), items.end());
  harness.controller().take(pending, harness.now());
  return pending;
}

class RandomRoom {
 public:
  RandomRoom(const char* file, std::uint64_t seed)
      : harness_(files_of(file), seed, {.grace = 1s}), random_(*harness_.game, seed, 0.1) {}

  /// Gives the actions that were taken at least once.
  std::set<int> play(int ticks) {
    for (; ticks > 0 && !::testing::Test::HasFailure(); --ticks) {
      step();
      const World& world = harness_->room().world();
      if (random_.chance(0.1)) {
        EXPECT_TRUE(views_of(restored(world, harness_.game)) == views_of(world)) << world.tick();
      }
      if (random_.chance(0.01)) restart();
    }
    return taken_;
  }

  /// The journal verifies, and a world that is restored again and again runs as the room did.
  void check_journal(std::uint64_t seed) {
    const Replayed replayed = harness_.close();
    EXPECT_THAT(replayed.differences, IsEmpty());
    EXPECT_THAT(replayed.faults, IsEmpty());
    World twin = World::create(harness_.game, {seed}).value();
    for (const journal::Entry& entry : replayed.entries) {
      if (!entry.inputs) continue;
      ASSERT_EQ(twin.step(entry.inputs->commands), entry.results.events) << twin.tick();
      ASSERT_EQ(twin.hash(), entry.inputs->hash) << twin.tick();
      if (random_.chance(0.2)) twin = restored(twin, harness_.game);
    }
    EXPECT_EQ(twin.tick(), replayed.last);
  }

 private:
  static std::vector<SourceFile> files_of(const char* game) {
    std::vector<SourceFile> files;
    load_game(source_file(game), {.files = &files}).value();
    return files;
  }

  void restart() {
    const auto before = views_of(harness_->room().world());
    if (random_.chance(0.5)) {
      harness_.crash_and_recover();
    } else {
      harness_.stop_and_recover();
    }
    EXPECT_TRUE(views_of(harness_->room().world()) == before);
    pipes_ = {};
  }

  void act(std::size_t player) {
    Room& room = harness_->room();
    std::shared_ptr<Pipe>& pipe = pipes_.at(player);
    const JoinRequest join_request{{.player = std::to_string(player), .issued = 1e12}, true};
    if (!pipe || pipe->closed) {
      pipe = random_.chance(0.1) ? std::make_shared<Pipe>() : nullptr;
      if (pipe) pipe->seat = room.join(pipe, join_request, wire::Deframer(4096), harness_->now());
      return;
    }
    pipe->unread.clear();
    const Session* session = room.session_table().find_player(join_request.player);
    v1::ClientMessage message;
    if (random_.chance(0.005)) {
      room.disconnect(pipe->seat);
    } else if (random_.chance(0.005)) {
      message.mutable_leave();
    } else if (session != nullptr && random_.chance(0.4)) {
      *message.mutable_input() = random_.input(session->who.entity);
      message.mutable_input()->set_sequence(++last_input_);
    }
    std::string bytes;
    wire::append_frame(bytes, message);
    if (message.kind_case() != v1::ClientMessage::KIND_NOT_SET)
      room.receive(pipe->seat, bytes, harness_->now());
  }

  v1::Item with_real_parcel(v1::Item item) {
    if (parcels_.empty()) return item;
    const v1::Parcel& parcel = parcels_[parcels_.size() - 1 - (random_.draw(parcels_.size()) / 8)];
    if (item.has_import_parcel()) {
      item.mutable_import_parcel()->set_data(parcel.data());
    } else if (item.has_cancel_hand_off()) {
      item.mutable_cancel_hand_off()->set_data(parcel.data());
    } else if (item.has_settle_hand_off()) {
      auto& settle = *item.mutable_settle_hand_off();
      settle.set_character(parcel.character());
      settle.set_generation(parcel.generation());
      settle.set_verdict(random_.chance(0.5) ? "accepted" : "refused");
    } else {
      return item;
    }
    item.clear_entity();
    return item;
  }

  void step() {
    random_.look_at(harness_->room().world());
    for (std::size_t player = 0; player < pipes_.size(); ++player) act(player);
    std::vector<v1::Item> items(random_.draw(6));
    std::ranges::generate(items, [&] { return with_real_parcel(random_.item()); });
    const ControlRequestPtr batch = post_batch(*harness_, items);
    harness_->step();
    for (int i = 0; const v1::Item& item : items) {
      const v1::ItemAnswer& answer = batch->response.batch().items(i++);
      if (answer.ok()) taken_.insert(item.action_case());
      if (answer.has_parcel()) parcels_.push_back(answer.parcel());
    }
    if (random_.chance(harness_->room().paused() ? 0.2 : 0.01))
      harness_->room().pause(!harness_->room().paused(), harness_->now());
  }

  JournaledRoom harness_;
  RandomMessages random_;
  std::array<std::shared_ptr<Pipe>, 6> pipes_;
  std::uint64_t last_input_ = 0;
  std::set<int> taken_;
  std::vector<v1::Parcel> parcels_;
};

TEST(RoundTrip, RestoresWhateverStateAnyActionOrInputLeadsTo) {
  std::set<int> taken{v1::Item::kPlace, v1::Item::kJudge};  // These two are a referee's.
  for (const std::uint64_t seed : seeds_or("1")) {
    for (const char* game : {game_of_everything, "tests/data/release-1/games/extremes/game.toml",
                             "examples/brawler/game.toml", "examples/cookbook/game.toml",
                             "examples/moba/game.toml", "examples/proving_ground/game.toml",
                             "examples/raid/game.toml", "tests/data/verbs.toml"}) {
      SCOPED_TRACE("RIPOSTE_SEEDS=" + std::to_string(seed) + ", " + game);
      RandomRoom room(game, seed);
      taken.merge(room.play(500));
      room.check_journal(seed);
      if (HasFailure()) return;
    }
  }
  const auto& actions = *v1::Item::descriptor()->FindOneofByName("action");
  for (int i = 0; i < actions.field_count(); ++i)
    EXPECT_TRUE(taken.contains(actions.field(i)->number())) << actions.field(i)->name();
}

TEST(RoundTrip, RestoresAWalkFromOneEndOfTheWorldToTheOther) {
  Arena arena;
  const EntityId walker = arena.spawn("knight", at(-900'000, 0));
  arena.order(GoTo{walker, at(900'000, 0)}).step(3);
  EXPECT_EQ(restored(arena.world(), duel()).hash(), arena.world().hash());
}

/// The bytes of each tick's entry, with its hash, and of a checkpoint after each.
std::vector<std::string> stored_bytes(const std::shared_ptr<const Game>& game, const Game& used) {
  const auto recorder = std::make_shared<journal::Recorder>(SIZE_MAX, [] {});
  TestRoom harness(game, {}, {recorder});
  RandomMessages random(used, 1, 0);
  std::vector<std::string> stored;
  for (int tick = 0; tick < 400; ++tick) {
    // The draws depend on ids, so they are made from this world as the other game numbers it.
    const std::shared_ptr<const Game> borrowed(std::shared_ptr<void>(), &used);
    random.look_at(restored(harness.room().world(), borrowed));
    post_batch(harness, {random.item(), random.item(), random.item()});
    harness.step();
    std::deque<journal::Piece> pieces;
    recorder->take(pieces, true);
    for (const journal::Piece& piece : pieces) {
      stored.push_back(piece.encode ? piece.encode() : piece.content);
      recorder->note_written(piece);
    }
  }
  return stored;
}

// An attribute that is declared first stands where a new built-in one would.
TEST(RoundTrip, AddingAnAttributeOrAnythingNamedChangesNoByteOrHashOfARoomThatDoesNotUseIt) {
  Folder folder;
  folder.write("additions.toml", R"(
    attribute.evasion = 0.25
    damage_type.added.resistance = "evasion"
    skill.added = { damage = 1, aim = "unit" }
    status.added.duration = "1s"
    archetype.added = { health = 1, body.shape = "point", resource.added.max = 1 })");
  const auto plain = load_game(source_file(game_of_everything)).value();
  const auto grown =
      load_game(folder.write("game.toml", "include = ['additions.toml', '" +
                                              source_file(game_of_everything) + "']"))
          .value();
  ASSERT_EQ(grown->attributes.at(built_in_attributes().size()).name, "evasion");
  ASSERT_EQ(grown->skills.at(0).name + grown->archetypes.at(0).name, "addedadded");

  const std::vector<std::string> bytes = stored_bytes(plain, *plain);
  EXPECT_THAT(bytes, ::testing::AllOf(::testing::SizeIs(800),
                                      ::testing::Contains(::testing::HasSubstr("haste"))));
  EXPECT_TRUE(stored_bytes(grown, *plain) == bytes);
}

}  // namespace
}  // namespace riposte::test
