// A real room, journal and clients under seeded loss, stalls, reconnects, restarts and crashes.
// RIPOSTE_SEEDS=FIRST-LAST runs other seeds than the usual few.
#include <random>

#include "client_sim/network_simulator.hpp"
#include "journal/recovery.hpp"
#include "support/seeds.hpp"
#include "support/test_journal.hpp"
#include "support/test_room.hpp"

namespace riposte::test {
namespace {

using ::testing::IsEmpty;

/// One server, from its start to its stop or crash.
struct Life {
  std::shared_ptr<Feed> feed;
  std::unique_ptr<journal::Journal> journal;
  std::shared_ptr<journal::Recorder> recorder;
  std::unique_ptr<TestRoom> harness;
  std::map<Tick, std::vector<EntityView>> truth;
};

struct Actor {
  Actor(sim::LinkFaults faults, std::uint64_t seed, std::function<Instant()> now)
      : link(player.session, faults, seed, std::move(now)) {}

  Player player{{.archetype = "knight", .resume_for = std::chrono::hours(1)}};
  sim::NetworkSimulator link;
  bool wants_lane = false;
  int away = 0;     ///< Ticks until it connects again.
  int stalled = 0;  ///< Ticks until it reads and sends again.
  int said = 0;
  std::vector<int> heard;  ///< By the backend, of what it said, from all lives.
};

class Simulation {
 public:
  explicit Simulation(std::uint64_t seed) : random_(seed) {
    game_ = load_game(source_file("tests/data/duel.toml"), {.files = &header_.game}).value();
    start(World::create(game_, {seed}).value(), {});
    for (int i = 0; i < 6; ++i) {
      const sim::LinkFaults faults{Duration(draw(200)), Duration(draw(40)), draw(10) / 100.0, 0.02};
      Actor& actor = actors_.emplace_back(faults, random_(), [this] { return now(); });
      actor.wants_lane = i % 2 == 0;
      connect(actor);
    }
    play(60);
  }

  void run(int faults) {
    for (; faults > 0 && !::testing::Test::HasFailure(); --faults) {
      inflict_fault();
      play(draw(60));
    }
    talking_ = false;
    play(300);
    end_life(true);
    harness().close();
    life_.journal.reset();
    check_end();
  }

 private:
  int draw(int below) { return static_cast<int>(random_() % static_cast<unsigned>(below)); }
  [[nodiscard]] TestRoom& harness() const { return *life_.harness; }
  [[nodiscard]] Instant now() const { return harness().now() + earlier_lives_; }
  [[nodiscard]] std::filesystem::path room() const { return folder_ / "room"; }

  void start(World world,
             std::optional<std::pair<journal::Mark, journal::RoomMetadata>> recovered) {
    life_ = {std::make_shared<Feed>(SIZE_MAX, recovered ? recovered->first.sequence : 0, false),
             journal::Journal::open({folder_ / ""}).value()};
    first_result_ = life_.feed->added();
    life_.recorder = life_.journal->record("room", header_);
    life_.harness = std::make_unique<TestRoom>(
        std::move(world), Limits{.grace = 1h},
        Recording{life_.recorder, 2s, {}, life_.feed, false, std::move(recovered)});
  }

  void connect(Actor& actor) {
    harness().lanes = actor.wants_lane;
    actor.player.pipe = harness().connect(actor.link);
  }

  void cut(Actor& actor, bool noticed) {
    if (actor.away > 0) return;
    actor.player.pipe->reading = false;
    actor.link.lose({"lost"});
    if (noticed) harness().room().disconnect(actor.player.pipe->seat);
    actor.away = 1 + draw(90);
    actor.stalled = 0;
  }

  void inflict_fault() {
    Actor& actor = actors_[static_cast<std::size_t>(draw(6))];
    const std::shared_ptr<DatagramChannel>& channel = actor.player.pipe->channel;
    switch (draw(9)) {
      case 0:
      case 1: cut(actor, draw(2) == 0); break;
      case 2: actor.stalled = actor.away == 0 ? 1 + draw(60) : 0; break;
      case 3: stall_server(draw(60)); break;
      case 4: restart(draw(2) == 0); break;
      case 5:
        harness().ask(harness().room().paused() || draw(4) > 0 ? "/unpause" : "/pause");
        break;
      default:
        if (!channel) break;
        channel->blocks_up = draw(3) == 0;
        channel->blocks_down = draw(3) == 0;
        channel->moves = draw(3) == 0;
    }
  }

  void stall_server(int ticks) {
    harness().hold_input(true);
    for (; ticks > 0; --ticks) {
      for (Actor& actor : actors_) act(actor);
      harness().stall(std::chrono::nanoseconds(1s) / game_->tick_rate);
    }
    harness().hold_input(false);
  }

  void restart(bool crash) {
    if (crash) {  // The disk gets none of its last ticks.
      life_.recorder->finish(journal::Ending::suspended);
      life_.journal.reset();
      play(draw(8));
    } else {
      harness().room().suspend(harness().now());
      life_.journal.reset();
    }
    for (Actor& actor : actors_) {
      if (!crash && actor.away == 0) actor.link.receive(actor.player.pipe->unread);
      cut(actor, false);
    }
    end_life(false);
    journal::RecoveredRoom recovery = journal::recover(room(), header_);
    ASSERT_EQ(recovery.problem, "");
    earlier_lives_ += harness().now().time_since_epoch();
    start(std::move(recovery.replay.world().value()), {{recovery.mark, recovery.replay.room()}});
  }

  void act(Actor& actor) {
    if (actor.away == 1) connect(actor);
    actor.away = std::max(actor.away - 1, 0);
    if (actor.away > 0) return;
    actor.player.pipe->reading = actor.stalled == 0;
    if (actor.stalled > 0) {
      --actor.stalled;
      return;
    }
    actor.link.deliver();
    client::Session& session = actor.player.session;
    if (!session.joined()) return;
    check_view(session);
    session.advance();
    const Position at = session.predicted().at;
    const bool strayed = std::abs(at.x.count) + std::abs(at.z.count) > 3000;
    const double home = std::atan2(-at.x.count, -at.z.count) * 180 / std::numbers::pi;
    client::Input input{.walk = degrees(strayed ? home : draw(360))};
    if (talking_ && draw(10) == 0) input.cast = {session.game().find_skill("jab").value()};
    if (talking_ && draw(10) == 0) input.message = std::to_string(++actor.said);
    session.stride(input);
  }

  void play(int ticks) {
    for (; ticks > 0; --ticks) {
      note_truth();
      for (Actor& actor : actors_) act(actor);
      harness().step();
    }
    note_truth();
  }

  void note_truth() {
    const World& world = harness().room().world();
    world.list(life_.truth[world.tick()]);
  }

  /// What a client shows of a tick is what the world held then.
  void check_view(const client::Session& session) {
    const std::vector<EntityView>& truth = life_.truth.at(session.tick());
    for (const EntityView& seen : session.entities())
      ASSERT_THAT(truth, ::testing::Contains(seen)) << "at tick " << session.tick().count;
    ++views_checked_;
  }

  /// Each hit that a player deals or takes arrives once and in order, until its server stops.
  void end_life(bool all_arrived) {
    std::vector<journal::Results> results;
    const journal::Codec codec(*game_);
    const auto held = life_.feed->copy(first_result_, SIZE_MAX);
    for (const std::string& bytes : std::get<0>(held))
      results.push_back(codec.decode_results(bytes).value());
    for (Actor& actor : actors_) {
      const EntityId self = actor.player.session.id();
      Events due;
      for (const journal::Results& tick : results) {
        due.insert(due.end(), tick.events.begin(), tick.events.end());
        for (const journal::Note& note : tick.notes) {
          const auto* said = std::get_if<journal::Said>(&note);
          if (said != nullptr && said->entity == self) actor.heard.push_back(std::stoi(said->data));
        }
      }
      const std::vector<Hit> got = hits_of(self, std::exchange(actor.player.events, {}));
      std::vector<Hit> hits = hits_of(self, due);
      if (!all_arrived && got.size() < hits.size()) hits.resize(got.size());
      EXPECT_EQ(got, hits);
      hits_checked_ += got.size();
    }
  }

  static std::vector<Hit> hits_of(EntityId self, const Events& events) {
    std::vector<Hit> hits;
    for (const Event& event : events) {
      const auto* hit = std::get_if<Hit>(&event);
      if (hit == nullptr || (hit->victim != self && hit->cast.caster != self)) continue;
      hits.push_back(*hit);
      hits.back().cast.sequence = 0;  // Only its caster is told.
    }
    return hits;
  }

  void check_end() {
    const Replayed replayed = replay_of(room());
    EXPECT_THAT(replayed.differences, IsEmpty());
    EXPECT_THAT(replayed.faults, IsEmpty());
    std::map<EntityId, int> last_said;
    for (const journal::Entry& entry : replayed.entries) {
      for (const Event& event : entry.results.events)
        EXPECT_FALSE(std::holds_alternative<Flagged>(event)) << entry.results.tick.count;
      for (const journal::Note& note : entry.results.notes) {
        const auto* said = std::get_if<journal::Said>(&note);
        if (said == nullptr) continue;
        EXPECT_LT(std::exchange(last_said[said->entity], std::stoi(said->data)),
                  std::stoi(said->data));
      }
    }
    for (const Actor& actor : actors_) {
      EXPECT_EQ(actor.player.ending(), "none");
      EXPECT_EQ(std::set(actor.heard.begin(), actor.heard.end()).size(), actor.said);
    }
    EXPECT_GT(hits_checked_, 0);
    EXPECT_GT(views_checked_, 0);
  }

  std::mt19937_64 random_;
  Folder folder_;
  journal::Header header_{rules_version, "test", "table"};
  std::shared_ptr<const Game> game_;
  std::deque<Actor> actors_;
  Life life_;
  std::uint64_t first_result_ = 0;
  Instant::duration earlier_lives_{};
  bool talking_ = true;
  std::size_t hits_checked_ = 0;
  std::size_t views_checked_ = 0;
};

TEST(Simulation, KeepsItsInvariantsUnderEveryFault) {
  for (const std::uint64_t seed : seeds_or("1-6")) {
    if (HasFailure()) return;
    SCOPED_TRACE("RIPOSTE_SEEDS=" + std::to_string(seed));
    Simulation(seed).run(40);
  }
}

}  // namespace
}  // namespace riposte::test
