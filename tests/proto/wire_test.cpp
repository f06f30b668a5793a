#include "support/arena.hpp"
#include "support/raw_client.hpp"
#include "wire/events.hpp"
#include "wire/geometry.hpp"
#include "wire/snapshot.hpp"

#include "replication/replicator.hpp"
#include "text/text.hpp"
#include "wire/snapshot_writer.hpp"

namespace riposte::test {
namespace {

using ::testing::ElementsAre;

TEST(Framing, DecodesAMessageSplitAtAnyByteOnce) {
  const std::string body(300, 'x');
  std::string stream;
  wire::append_varint(stream, body.size());
  stream += body + "\x01y";
  for (std::size_t cut = 0; cut <= stream.size(); ++cut) {
    wire::Deframer deframer(4096);
    std::vector<std::string> messages;
    for (const std::string& part : {stream.substr(0, cut), stream.substr(cut)}) {
      deframer.feed(part);
      while (const auto message = deframer.next()) messages.emplace_back(*message);
    }
    EXPECT_THAT(messages, ElementsAre(body, "y")) << cut;
  }
}

TEST(Framing, RefusesALengthPastTheLimitOrWithoutEnd) {
  const auto oversized = [](const std::string& bytes) {
    wire::Deframer deframer(4096);
    deframer.feed(bytes);
    return !deframer.next() && deframer.oversized();
  };
  EXPECT_FALSE(oversized("\x80\x20"));
  EXPECT_TRUE(oversized("\x81\x20"));
  EXPECT_TRUE(oversized("\x80\x80\x80\x80\x08"));  // 2 GiB.
  EXPECT_TRUE(oversized(std::string(20, '\x80')));
}

TEST(Wire, CarriesEveryViewAndEventOfABrawl) {
  std::mt19937_64 random(1);
  World world = World::create(duel()).value();
  TickSnapshot frame;
  const TickSnapshot::PlayerNames names;
  const PropertyStore property_store;
  Replicator replicator;
  std::vector<EntityView> received;
  for (int tick = 0; tick < 600; ++tick) {
    for (const Event& event : world.step(random_commands(world, 40, random))) {
      const bool secret =
          std::holds_alternative<Violation>(event) || std::holds_alternative<Flagged>(event);
      if (secret || std::holds_alternative<Spawned>(event) ||
          std::holds_alternative<Despawned>(event))
        continue;
      v1::Event message;
      wire::encode(event, message);
      ASSERT_EQ(wire::decode(message), event);
    }
    frame.capture(world, {}, names, property_store);
    wire::Writer bytes;
    replicator.follow(frame);
    replicator.look(frame);
    replicator.append_changes(frame, 0, UINT32_MAX, bytes);
    replicator.sent().acknowledge(replicator.sent().latest().serial);
    v1::Update update;
    ASSERT_TRUE(wire::parse(bytes.bytes(), update));
    ASSERT_TRUE(wire::apply_changes(std::vector(received), update.snapshot(), received));
    std::vector<EntityView> views;
    world.list(views);
    ASSERT_THAT(received, ::testing::ElementsAreArray(views));
  }
}

TEST(Snapshots, TakeNoMoreForAnEntryThanItsSizeSays) {
  const Length edge = max_coordinate;
  const std::string identity = wire::encode_identity(ArchetypeId{999}, std::string(200, 'n'));
  wire::Writer out;
  wire::put_entry(out, identity, {{-edge, -edge, -edge}, 359.99_deg}, "\x08\x01");
  EXPECT_LE(out.size(), wire::size_of_entry(identity, "\x08\x01"));
  v1::Snapshot snapshot;
  ASSERT_TRUE(wire::parse(out.bytes(), snapshot));
  EXPECT_EQ(snapshot.entered(0).archetype(), 999);
  EXPECT_EQ(snapshot.entered(0).pose().yaw(), 35'999);
}

TEST(Wire, WritesListsOfAnyLengthAsProtobufDoes) {
  for (const int size : {0, 1, 63, 64, 127, 128, 9000, 20'000}) {
    v1::Update update;
    v1::Snapshot& snapshot = *update.mutable_snapshot();
    for (int i = 0; i < size; ++i) snapshot.add_dx(size == 128 ? i % 2 : (i - 40) * i);
    wire::Writer out;
    out.put_nested(v1::Update::kSnapshotFieldNumber, [&] {
      out.put_packed(v1::Snapshot::kDxFieldNumber,
                     std::span(snapshot.dx().data(), static_cast<std::size_t>(size)));
    });
    EXPECT_EQ(out.bytes(), update.SerializeAsString()) << size;
  }
}

TEST(Snapshots, ThatDoNotFitTheirBaselineAreRefused) {
  const std::vector<EntityView> baseline{{{}, EntityId{1}}};
  std::array<v1::Snapshot, 8> snapshots;
  snapshots[0].add_left(2);
  snapshots[1].set_moved("\x02");
  snapshots[2].add_dx(1);
  snapshots[3].add_changed()->set_entity(2);
  snapshots[4].add_entered()->mutable_condition()->set_entity(1);
  snapshots[5].set_turned("\x02");
  snapshots[6].add_health_changed(1);
  snapshots[7].add_health_changed(2);
  snapshots[7].add_health(5);
  std::vector<EntityView> view;
  for (const v1::Snapshot& snapshot : snapshots)
    EXPECT_FALSE(wire::apply_changes(baseline, snapshot, view)) << snapshot.DebugString();
}

TEST(Wire, WritesAHitAsProtobufDoes) {
  const Health most{-1};
  for (const Hit& hit : {Hit{}, Hit{.status = StatusId{0}},
                         Hit{{EntityId{1}, SkillId{2}, 3},
                             EntityId{4},
                             5,
                             Outcome::guarded,
                             6_hp,
                             7_hp,
                             8_hp,
                             9_hp,
                             true},
                         Hit{{EntityId{UINT64_MAX}, no_skill, UINT64_MAX},
                             EntityId{UINT64_MAX},
                             UINT32_MAX,
                             Outcome::immune,
                             most,
                             most,
                             most,
                             most,
                             true,
                             StatusId{UINT32_MAX}}}) {
    v1::Update update;
    wire::encode(hit, *update.add_events());
    wire::Writer out;
    wire::append_event(out, hit);
    EXPECT_EQ(out.bytes(), update.SerializeAsString());
  }
}

TEST(Wire, NumbersRefusalsAsTheCoreDoes) {
  for (int number = 1; number <= v1::Refusal_MAX; ++number) {
    EXPECT_EQ(lower_case(v1::Refusal_Name(number)),
              "refusal_" + std::string(name_of(static_cast<Refusal>(number))));
  }
  EXPECT_EQ(name_of(static_cast<Refusal>(v1::Refusal_MAX + 1)), "unknown");
}

TEST(Wire, CarriesEveryShape) {
  const Body body{Box{1_m, 2_m, 3_m}, {4_m, 3_m, 6_m}, 20_deg};
  v1::Body sent_body;
  wire::encode(body, sent_body);
  for (const AreaShape& shape : std::vector<AreaShape>{
           Circle{20_m, 15_m}, Sector{20_m, 40_deg, 9_m}, Triangle{3_m, 50_deg}, Rect{2_m, 1_m},
           Capsule{2_m, 1_m}, Polygon{{{0_m, 0_m}, {1_m, 2_m}, {-1_m, 3_m}}}}) {
    const Area area{shape, at(1, 2), 10_deg, HeightBand{-1_m, 1_m}, 5_deg};
    v1::Area sent;
    wire::encode(area, sent);
    EXPECT_EQ(judge(wire::decode(sent), wire::decode(sent_body)), judge(area, body));
  }
}

}  // namespace
}  // namespace riposte::test
