#include "control/inspect.hpp"

#include "control/request_reader.hpp"
#include "game_file/id_names.hpp"
#include "results/parcels.hpp"
#include "results/result.hpp"
#include "results/script_values.hpp"
#include "wire/geometry.hpp"

namespace riposte {
namespace {

/// It is done on the tick's thread.
constexpr std::uint32_t most_entities_listed = 1000;
constexpr std::size_t most_bytes_listed = std::size_t{8} << 20U;

void describe_kit(EntityId entity, const World& world, v1::EntityInfo& out) {
  const Game& game = world.game();
  for (std::size_t i = 0; const double value : world.attributes_of(entity))
    (*out.mutable_attributes())[game.attributes[i++].name] = value;
  Kit kit;
  world.read_kit(entity, kit);
  for (const PoolView& pool : kit.pools)
    (*out.mutable_resources())[game.resources[wire::number(pool.resource)]] = pool.amount;
  for (const SkillView& known : kit.skills) {
    v1::EntityInfo::Skill& skill = *out.add_skills();
    skill.set_skill(name_in(game, known.skill));
    skill.set_rank(known.rank);
    skill.set_charges(known.charges);
    skill.set_ready(wire::number(known.ready));
  }
}

void describe_entity(const EntityView& entity, Room& room, v1::EntityInfo& out) {
  const Game& game = room.world().game();
  out.set_entity(wire::number(entity.id));
  if (const Session* session = room.session_table().find(entity.id)) {
    out.set_player(session->who.player);
    out.set_connected(session->client() != nullptr);
  }
  out.set_archetype(name_in(game, entity.archetype));
  out.set_team(name_in(game, entity.team));
  write_position(entity.pose.at, *out.mutable_at());
  out.set_yaw(in_degrees(entity.pose.yaw));
  out.set_health(entity.health.count);
  out.set_shield(entity.shield.count);
  describe_kit(entity.id, room.world(), out);
  write_values(room.world().variables_of(entity.id), *out.mutable_variables());
  if (entity.owner != EntityId::none) out.set_owner(wire::number(entity.owner));
  for (const std::string& group : room.world().groups_of(entity.id)) out.add_groups(group);
  for (const StatusView& held : entity.statuses) {
    v1::EntityInfo::Status& status = *out.add_statuses();
    status.set_status(name_in(game, held.status));
    status.set_stacks(held.stacks);
    status.set_ends(wire::number(held.ends.value_or(Tick{})));
  }
  for (std::size_t i = 0; const Collider& collider : game[entity.archetype].colliders) {
    if (((entity.colliders_on >> i++) & 1U) != 0) out.add_colliders_on(collider.name);
  }
  const auto& all = room.room_log().metadata().properties;
  if (const auto properties = all.find(entity.id); properties != all.end()) {
    for (const auto& [name, property] : properties->second)
      (*out.mutable_properties())[name] = property.value;
  }
}

void describe_characters(const journal::CharacterTable& table, v1::RoomInfo::Contents& out) {
  std::size_t bytes = 0;
  for (const auto& [character, frozen] : table.frozen) {
    if (std::cmp_equal(out.hand_offs_size(), most_entities_listed) || bytes > most_bytes_listed)
      break;
    write_parcel(frozen, *out.add_hand_offs());
    bytes += frozen.parcel.size();
  }
  for (const auto& [character, staged] : table.staged) {
    if (std::cmp_equal(out.staged_size(), most_entities_listed)) break;
    write_parcel({character, table.known.at(character).generation}, staged.player,
                 *out.add_staged());
  }
}

}  // namespace

std::optional<Problem> inspect(const v1::InspectRoom& request, Room& room,
                               v1::RoomInfo::Contents& out) {
  if (request.limit() > most_entities_listed)
    return Problem{"invalid", "limit", "must be at most 1,000"};
  const std::uint32_t limit = request.has_limit() ? request.limit() : most_entities_listed;
  const Publication& entities = room.tick_snapshot().entities();
  const std::span<const Slot> slots = entities.slots();
  auto next = std::ranges::upper_bound(slots, EntityId{request.after()}, {},
                                       [&](Slot slot) { return entities.ids()[slot]; });
  for (std::size_t bytes = 0; next != slots.end() && std::cmp_less(out.entities_size(), limit) &&
                              bytes < most_bytes_listed;
       ++next) {
    v1::EntityInfo& entity = *out.add_entities();
    describe_entity(entities.view(*next), room, entity);
    bytes += entity.ByteSizeLong();
  }
  out.set_more(next != slots.end());
  if (request.after() == 0) describe_characters(room.characters().table(), out);
  for (const Wall& wall : room.world().named_walls()) out.add_walls(wall.name);
  write_values(room.world().variables_of(EntityId::none), *out.mutable_variables());
  return std::nullopt;
}

std::optional<Problem> query(const v1::Query& request, Room& room, v1::QueryAnswer& out) {
  const World& world = room.world();
  RequestReader reader;
  const Area area = reader.area(request.area());
  reader.add("area", check(area));
  const char* field = request.has_tick() ? "tick" : "ago";
  const std::int64_t parts_ago =
      request.has_tick()
          ? (world.tick().count * parts_of_tick) -
                std::llround(reader.number(field, request.tick(), 1e15) * parts_of_tick)
          : reader.duration(field, request.ago()).value_or(Duration{}).count() *
                world.game().tick_rate * parts_of_tick / 1000;
  if (parts_ago < 0)
    reader.fail(field, fmt::format("is after the room's tick, which is {}", world.tick().count));
  if (reader.problem) return reader.problem;

  const Moment moment = moment_before(world.tick(), parts_ago);
  const auto found = world.query(area, moment);
  if (!found)
    return Problem{
        "gone", field,
        "is older than the room's history; the game file's `history` sets how long that is"};
  out.set_tick(in_ticks(moment));
  for (const EntityId entity : *found) {
    v1::Party& party = *out.add_entities();
    party.set_entity(wire::number(entity));
    if (const std::string* player = room.room_log().metadata().player_of(entity))
      party.set_player(*player);
  }
  return std::nullopt;
}

}  // namespace riposte
