#include "control/game_items.hpp"

#include "control/specs.hpp"

namespace riposte {
namespace {

using Item = v1::Item;
using ItemCommand = std::optional<Command>;

constexpr std::size_t max_message_bytes = std::size_t{32} << 10U;
constexpr std::size_t max_reason_bytes = 256;
constexpr double max_amount = 1e15;

class GameItem {
 public:
  /// `subject` is empty for an item that is about no entity.
  GameItem(Room& room, std::optional<EntityView> subject)
      : room_(room),
        game_(room.world().game()),
        self_(std::move(subject).value_or(EntityView{})),
        id_(self_.id) {}

  ItemCommand carry_out(const Item& item) {
    switch (item.action_case()) {
      case Item::kSpawn: return read(item.spawn());
      case Item::kDespawn: return despawn();
      case Item::kMove: return move(pose_of(item.move()));
      case Item::kTeleport: return Teleport{id_, pose_of(item.teleport())};
      case Item::kRoute: return Route{id_, specs.spots("waypoints", item.route().waypoints())};
      case Item::kAttack: return Attack{id_, EntityId{item.attack().target()}};
      case Item::kCast: return read(item.cast());
      case Item::kCancel: return Cancel{id_};
      case Item::kDamage: return read(item.damage());
      case Item::kHeal:
        return GiveHealing{id_, amount_of(item.heal().amount()), source_of(item.heal().source())};
      case Item::kRevive: return read(item.revive());
      case Item::kSetTeam: return SetTeam{id_, team_named(item.set_team().team())};
      case Item::kSetAttribute: return read(item.set_attribute());
      case Item::kSetResource: return read(item.set_resource());
      case Item::kSetSkill:
        return SetSkill{id_, skill_of(item.set_skill()), rank_of(item.set_skill(), 0)};
      case Item::kSetCooldown:
        return SetCooldown{id_, skill_of(item.set_cooldown()),
                           time_of("left", item.set_cooldown().left())};
      case Item::kAddStatus: return read(item.add_status());
      case Item::kRemoveStatus: return EndStatus{id_, status_of(item.remove_status())};
      case Item::kPoseCollider: return read(item.pose_collider());
      case Item::kSwitchCollider:
        return SwitchCollider{id_, collider_of(item.switch_collider()),
                              item.switch_collider().on()};
      case Item::kSetWall: return SetWall{specs.wall(item.set_wall())};
      case Item::kRemoveWall: return SetWall{{.name = item.remove_wall().name()}};
      case Item::kReveal:
        return Reveal{id_, team_named(item.reveal().team()),
                      time_of("duration", item.reveal().duration())};
      case Item::kKick: kick(item.kick()); break;
      case Item::kMessage: send(item.message()); break;
      case Item::kSetProperty: set(item.set_property()); break;
      default: specs.fail("", "is for a referee's room");
    }
    return std::nullopt;
  }

  Specs specs;

 private:
  TeamId team_named(const std::string& name) {
    return name.empty() ? TeamId::none
                        : TeamId{specs.named<std::uint32_t>("team", name, game_.teams) + 1};
  }
  SkillId skill_of(const auto& item) {
    return specs.named<SkillId>("skill", item.skill(), game_.skills);
  }
  StatusId status_of(const auto& item) {
    return specs.named<StatusId>("status", item.status(), game_.statuses);
  }
  std::uint32_t collider_of(const auto& item) {
    return specs.named<std::uint32_t>("collider", item.collider(),
                                      game_[self_.archetype].colliders);
  }
  Duration time_of(std::string_view field, const std::string& text) {
    return specs.required(field, specs.duration(field, text));
  }
  Pose pose_of(const auto& item) {
    return {specs.position("at", item.at()).value_or(self_.pose.at),
            item.has_yaw() ? specs.yaw("yaw", item.yaw()) : self_.pose.yaw};
  }
  int rank_of(const auto& item, int least) {
    const int rank = item.has_rank() ? item.rank() : 1;
    if (rank < least || rank > max_rank)
      specs.fail("rank", fmt::format("must be {} to {}", least, max_rank));
    return rank;
  }
  Health amount_of(std::int64_t amount) {
    if (amount < 0 || static_cast<double>(amount) > max_amount)
      specs.fail("amount", "must be 0 to 10^15");
    return Health(amount);
  }
  EntityId source_of(std::uint64_t source) {
    if (source != 0 && room_.world().attributes_of(EntityId{source}).empty())
      specs.fail("source", "is not in the room", "unknown_entity");
    return EntityId{source};
  }
  Session* player() {
    Session* session = room_.session_table().find(id_);
    if (session == nullptr) specs.fail("", "is for a player, and that entity has none");
    return session;
  }

  ItemCommand read(const Item::Spawn& item) {
    Spawn spawn{specs.named<ArchetypeId>("archetype", item.archetype(), game_.archetypes),
                team_named(item.team()),
                {},
                !item.puppet()};
    if (const auto at = specs.position("at", item.at()))
      spawn.pose = Pose{*at, specs.yaw("yaw", item.yaw())};
    for (const auto& [name, value] : item.attributes()) {
      const auto attribute = look_up_attribute(name, game_);
      if (!attribute) specs.fail("attributes", attribute.error());
      spawn.attributes.emplace_back(attribute.value_or(AttributeId{}),
                                    specs.number("attributes", value, max_amount));
    }
    std::ranges::sort(spawn.attributes);
    return spawn;
  }

  ItemCommand despawn() {
    if (room_.session_table().find(id_) != nullptr)
      specs.fail("", "is not for a player's entity; kick the player");
    return Despawn{id_};
  }

  ItemCommand move(Pose pose) {
    if (game_[self_.archetype].movement == Movement::backend) return Move{id_, pose};
    if (pose.at == self_.pose.at && pose.yaw != self_.pose.yaw) return Face{id_, pose.yaw};
    return Route{id_, {{pose.at.x, pose.at.z}}};
  }

  ItemCommand read(const Item::Cast& item) {
    Cast cast{id_, skill_of(item)};
    const auto aim = [&](std::string_view field, AimedAt at) {
      if (std::exchange(cast.aim, at) != AimedAt{})
        specs.fail(field, "is a second aim; give one of yaw, at and target");
    };
    if (item.has_yaw()) aim("yaw", specs.yaw("yaw", item.yaw()));
    if (const auto at = specs.position("at", item.at())) aim("at", *at);
    if (item.has_target()) aim("target", EntityId{item.target()});
    return cast;
  }

  ItemCommand read(const Item::Damage& item) {
    DealDamage damage{id_, amount_of(item.amount()), {}, source_of(item.source())};
    if (!item.type().empty())
      damage.type = specs.named<DamageTypeId>("type", item.type(), game_.damage_types);
    return damage;
  }

  ItemCommand read(const Item::Revive& item) {
    if (item.has_health() && item.health() < 1) specs.fail("health", "must be at least 1");
    return Revive{id_, if_given(item.has_yaw() || !item.at().empty(), pose_of(item)),
                  if_given(item.has_health(), Health(item.health()))};
  }

  ItemCommand read(const Item::SetAttribute& item) {
    const auto attribute =
        specs.named<AttributeId>("attribute", item.attribute(), game_.attributes);
    const double value = specs.number("value", item.value(), max_amount);
    if (attribute == AttributeId::missing_health) specs.fail("attribute", "can only be read");
    if (attribute != AttributeId::health) return SetAttribute{id_, attribute, value};
    if (value < 1) specs.fail("value", "must be at least 1; deal damage to kill");
    return SetHealth{id_, Health(std::llround(value))};
  }

  ItemCommand read(const Item::SetResource& item) {
    return SetResource{id_, specs.named<ResourceId>("resource", item.resource(), game_.resources),
                       specs.number("amount", item.amount(), max_amount)};
  }

  ItemCommand read(const Item::AddStatus& item) {
    return GiveStatus{id_, status_of(item), specs.duration("duration", item.duration()),
                      rank_of(item, 1), source_of(item.source())};
  }

  ItemCommand read(const Item::PoseCollider& item) {
    const std::uint32_t collider = collider_of(item);
    if (collider == 0) specs.fail("collider", "is the body, which stands where its entity does");
    return PoseCollider{
        id_,
        collider,
        {specs.position("at", item.at()).value_or(Position{}), specs.yaw("yaw", item.yaw())}};
  }

  void kick(const Item::Kick& item) {
    if (item.reason().size() > max_reason_bytes)
      specs.fail("reason", "must be at most 256 bytes long");
    Session* session = player();
    if (!specs.problem)
      room_.kick(*session, item.reason().empty() ? "the backend has removed it" : item.reason());
  }

  void send(const Item::Message& item) {
    const std::string& data = item.has_text() ? item.text() : item.data();
    if (data.size() > max_message_bytes)
      specs.fail(item.has_text() ? "text" : "data", "must be at most 32 KiB", "too_large");
    const TeamId team = team_named(item.team());
    const std::array audiences{id_ != EntityId::none, !item.team().empty(), item.everyone()};
    if (std::ranges::count(audiences, true) != 1)
      specs.fail("", "must be for one player, or one team, or everyone");
    Session* only = id_ != EntityId::none ? player() : nullptr;
    if (specs.problem) return;
    if (only != nullptr) {
      only->tell(data);
      return;
    }
    room_.session_table().for_each_session([&](Session& session) {
      if (item.everyone() || session.who.team == team) session.tell(data);
    });
  }

  void set(const Item::SetProperty& item) {
    if (item.name().empty() || item.name().size() > max_name_bytes)
      specs.fail("name", "must be 1 to 64 bytes long");
    if (item.value().size() > max_property_bytes)
      specs.fail("value", "must be at most 1 KiB", "too_large");
    const auto visibility = item.audience().empty()
                                ? journal::Visibility::owner
                                : specs.named<journal::Visibility>("audience", item.audience(),
                                                                   journal::visibility_names);
    if (!specs.problem &&
        !room_.set_property(
            {id_, item.name(),
             if_given(item.has_value(), journal::Property{item.value(), visibility})}))
      specs.fail("name", "is one too many: an entity has at most 64 properties", "limit");
  }

  Room& room_;
  const Game& game_;
  EntityView self_;
  EntityId id_;
};

std::string subject_field(const Item& item) { return item.has_player() ? "player" : "entity"; }

tl::expected<std::optional<EntityView>, Problem> subject_of(const Item& item, Room& room) {
  const bool takes_none = item.has_spawn() || item.has_set_wall() || item.has_remove_wall();
  if (item.subject_case() == Item::SUBJECT_NOT_SET) {
    if (takes_none || item.has_message() || item.has_judge()) return std::nullopt;
    return tl::unexpected(Problem{"invalid", "entity", "is missing; give an entity or a player"});
  }
  if (takes_none)
    return tl::unexpected(
        Problem{"invalid", subject_field(item), "is no part of a " + action_of(item)});
  const Session* session =
      item.has_player() ? room.session_table().find_player(item.player()) : nullptr;
  auto view = room.world().find(session != nullptr ? session->who.entity : EntityId{item.entity()});
  if (!view) return tl::unexpected(problem_of(Refusal::unknown_entity, item));
  return view;
}

}  // namespace

tl::expected<ItemCommand, Problem> carry_out(const Item& item, Room& room) {
  if (item.action_case() == Item::ACTION_NOT_SET)
    return tl::unexpected(Problem{"invalid", "", "has no action"});
  auto subject = subject_of(item, room);
  if (!subject) return tl::unexpected(subject.error());
  GameItem reader(room, std::move(*subject));
  ItemCommand deed = reader.carry_out(item);
  if (reader.specs.problem) return tl::unexpected(reader.specs.problem->within(action_of(item)));
  return deed;
}

Problem problem_of(Refusal refusal, const Item& item) {
  const std::string code(name_of(refusal));
  if (refusal == Refusal::unknown_entity) return {code, subject_field(item), "is not in the room"};
  if (refusal == Refusal::bad_value && item.has_set_resource())
    return {code, action_of(item),
            "the entity has no such resource, or the amount is out of range"};
  if (refusal == Refusal::wrong_target && item.has_attack())
    return {code, action_of(item), "the entity has no attack skill that can affect that target"};
  if (refusal == Refusal::world_full && item.has_set_wall())
    return {code, action_of(item), "a room holds at most 1,024 walls with names"};
  return {code, action_of(item), "was refused: " + code};
}

}  // namespace riposte
