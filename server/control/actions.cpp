#include "control/actions.hpp"

#include <map>

#include "base/assert.hpp"
#include "control/action_fields.hpp"

namespace riposte {
namespace {

using Item = v1::Item;
using ReadAction = Command (*)(ActionFields& fields, const google::protobuf::Message& action,
                               RequestReader& reader);

template <class Kind>
Command read_described(ActionFields& fields, const google::protobuf::Message& action,
                       RequestReader& reader) {
  auto command = fields.command<Kind>(action);
  if constexpr (requires { command.rank; }) {
    constexpr int least = std::is_same_v<Kind, SetSkill> ? 0 : 1;
    if (command.rank < least || command.rank > max_rank)
      reader.fail("rank", fmt::format("must be {} to {}", least, max_rank));
  }
  return command;
}

/// For each command that names its action, by the number of that field of an item.
template <class... Kinds>
std::map<int, ReadAction> list_described(std::type_identity<std::variant<Kinds...>> /*commands*/) {
  std::map<int, ReadAction> readers;
  const auto add = [&]<class Kind>(std::type_identity<Kind>) {
    if constexpr (requires { Kind::action; }) {
      const auto* field = Item::descriptor()->FindFieldByName(std::string(Kind::action));
      RIPOSTE_ASSERT(field != nullptr &&
                     field->message_type()->field_count() + 1 == member_count<Kind>);
      readers[field->number()] = read_described<Kind>;
    }
  };
  (add(std::type_identity<Kinds>()), ...);
  return readers;
}

class ActionReader {
 public:
  ActionReader(const World& world, const EntityView& subject, NameIndex& names)
      : reader{&names},
        world_(world),
        game_(world.game()),
        self_(subject),
        id_(subject.id),
        fields_(world, subject, reader) {}

  /// The cases are the actions whose messages are not simply their commands' members.
  std::optional<Command> read(const Item& item) {
    switch (item.action_case()) {
      case Item::kSpawn: return read(item.spawn());
      case Item::kMove: return move(pose_of(item.move()));
      case Item::kTeleport: return Teleport{id_, pose_of(item.teleport())};
      case Item::kCast: return read(item.cast());
      case Item::kRevive: return read(item.revive());
      case Item::kSetAttribute: return read(item.set_attribute());
      case Item::kPoseCollider: return read(item.pose_collider());
      case Item::kSetWall: return SetWall{reader.wall(item.set_wall())};
      case Item::kRemoveWall: return SetWall{{.name = item.remove_wall().name()}};
      case Item::kSetRelation: return read(item.set_relation());
      case Item::kJoinGroup: return JoinGroup{id_, group("group", item.join_group().group())};
      case Item::kLeaveGroup: return LeaveGroup{id_, group("group", item.leave_group().group())};
      default: break;
    }
    static const auto described = list_described(std::type_identity<Command>());
    const auto found = described.find(item.action_case());
    if (found == described.end()) return std::nullopt;
    const auto* field = Item::descriptor()->FindFieldByNumber(item.action_case());
    return found->second(fields_, Item::GetReflection()->GetMessage(item, field), reader);
  }

  RequestReader reader;

 private:
  Pose pose_of(const auto& item) {
    return {reader.position("at", item.at()).value_or(self_.pose.at),
            item.has_yaw() ? reader.yaw("yaw", item.yaw()) : self_.pose.yaw};
  }

  Command read(const Item::Spawn& item) {
    Spawn spawn{reader.named<ArchetypeId>("archetype", item.archetype(), game_.archetypes),
                fields_.team_named(item.team()),
                {},
                !item.puppet()};
    if (const auto at = reader.position("at", item.at()))
      spawn.pose = Pose{*at, reader.yaw("yaw", item.yaw())};
    for (const auto& [name, value] : item.attributes()) {
      const auto attribute = look_up_attribute(name, game_);
      if (!attribute) {
        reader.fail("attributes", attribute.error());
        break;
      }
      spawn.attributes.emplace_back(*attribute,
                                    reader.number("attributes", value, limit_of(*attribute)));
    }
    spawn.owner = EntityId{item.owner()};
    spawn.lasts = reader.duration("lasts", item.lasts());
    std::ranges::sort(spawn.attributes);
    return spawn;
  }

  Command move(Pose pose) {
    if (game_[self_.archetype].movement == Movement::backend) return Move{id_, pose};
    if (pose.at == self_.pose.at && pose.yaw != self_.pose.yaw) return Face{id_, pose.yaw};
    return Route{id_, {{pose.at.x, pose.at.z}}};
  }

  Command read(const Item::Cast& item) {
    Cast cast{id_, reader.named<SkillId>("skill", item.skill(), game_.skills)};
    const auto aim = [&](std::string_view field, AimedAt at) {
      if (std::exchange(cast.aim, at) != AimedAt{})
        reader.fail(field, "is a second aim; give one of yaw, at and target");
    };
    const bool two_point = !reader.problem && game_[cast.skill].two_point;
    if (item.has_yaw() && two_point) cast.yaw = reader.yaw("yaw", item.yaw());
    if (item.has_yaw() && !two_point) aim("yaw", reader.yaw("yaw", item.yaw()));
    if (const auto at = reader.position("at", item.at())) aim("at", *at);
    if (item.has_target()) aim("target", EntityId{item.target()});
    cast.pitch = degrees(reader.number("pitch", item.pitch(), 90));
    return cast;
  }

  Command read(const Item::Revive& item) {
    if (item.has_health() && item.health() < 1) reader.fail("health", "must be at least 1");
    return Revive{id_, if_given(item.has_yaw() || !item.at().empty(), pose_of(item)),
                  if_given(item.has_health(), Health(item.health()))};
  }

  Command read(const Item::SetAttribute& item) {
    const auto attribute =
        reader.named<AttributeId>("attribute", item.attribute(), game_.attributes);
    const double value = reader.number("value", item.value(), limit_of(attribute));
    if (attribute == AttributeId::missing_health) reader.fail("attribute", "can only be read");
    if (attribute != AttributeId::health) return SetAttribute{id_, attribute, value};
    if (value < 1) reader.fail("value", "must be at least 1; deal damage to kill");
    return SetHealth{id_, Health(std::llround(value))};
  }

  Command read(const Item::PoseCollider& item) {
    const std::uint32_t collider = fields_.collider_named(item.collider());
    if (collider == 0) reader.fail("collider", "is the body, which stands where its entity does");
    return PoseCollider{
        id_,
        collider,
        {reader.position("at", item.at()).value_or(Position{}), reader.yaw("yaw", item.yaw())}};
  }

  std::string group(std::string_view field, const std::string& name) {
    if (name.empty() || name.size() > max_group_name)
      reader.fail(field, "must be 1 to 64 bytes long");
    return name;
  }

  Command read(const Item::SetRelation& item) {
    if (item.has_target() == !item.to_group().empty())
      reader.fail("", "needs either a target or a to_group");
    SetRelation command{id_, EntityId{item.target()}};
    if (!item.group().empty()) command.first = group("group", item.group());
    if (!item.has_target()) command.second = group("to_group", item.to_group());
    if (item.has_target() && command.first == command.second)
      reader.fail("target", "is the entity itself");
    if (item.has_target() && !world_.find(EntityId{item.target()}))
      reader.fail("target", "is not in the room", "unknown_entity");
    if (!item.stance().empty())
      command.stance = reader.named<Stance>("stance", item.stance(), stance_names);
    return command;
  }

  const World& world_;
  const Game& game_;
  const EntityView& self_;
  EntityId id_;
  ActionFields fields_;
};

}  // namespace

bool needs_subject(const Item& item) {
  return !item.has_spawn() && !item.has_set_wall() && !item.has_remove_wall() &&
         item.set_relation().group().empty() && !item.has_import_parcel() &&
         !item.has_cancel_hand_off() && !item.has_settle_hand_off();
}

tl::expected<std::optional<Command>, Problem> command_of(const Item& item,
                                                         const EntityView& subject,
                                                         const World& world, NameIndex& names) {
  ActionReader reader(world, subject, names);
  std::optional<Command> command = reader.read(item);
  if (reader.reader.problem) return tl::unexpected(reader.reader.problem->within(action_of(item)));
  return command;
}

}  // namespace riposte
