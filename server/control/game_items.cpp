#include "control/game_items.hpp"

#include "control/action_fields.hpp"
#include "control/actions.hpp"
#include "control/parcel_items.hpp"

namespace riposte {
namespace {

using Item = v1::Item;
using ItemCommand = std::optional<Command>;

constexpr std::size_t max_message_bytes = std::size_t{32} << 10U;
constexpr std::size_t max_reason_bytes = 256;

/// The actions that a room carries out by itself, with no command for its world.
class RoomAction {
 public:
  RoomAction(Room& room, const EntityView& subject, NameIndex& names)
      : reader{&names}, room_(room), self_(subject), id_(subject.id) {}

  void carry_out(const Item& item) {
    switch (item.action_case()) {
      case Item::kKick: kick(item.kick()); break;
      case Item::kMessage: send(item.message()); break;
      case Item::kSetProperty: set(item.set_property()); break;
      default: reader.fail("", "is for a referee's room");
    }
  }

  RequestReader reader;

 private:
  Session* player() {
    Session* session = room_.session_table().find(id_);
    if (session == nullptr) reader.fail("", "is for a player, and that entity has none");
    return session;
  }

  void kick(const Item::Kick& item) {
    if (item.reason().size() > max_reason_bytes)
      reader.fail("reason", "must be at most 256 bytes long");
    Session* session = player();
    if (!reader.problem)
      room_.kick(*session, item.reason().empty() ? "the backend has removed it" : item.reason());
  }

  void send(const Item::Message& item) {
    const std::string& data = item.has_text() ? item.text() : item.data();
    if (data.size() > max_message_bytes)
      reader.fail(item.has_text() ? "text" : "data", "must be at most 32 KiB", "too_large");
    const TeamId team = ActionFields(room_.world(), self_, reader).team_named(item.team());
    const std::array audiences{id_ != EntityId::none, !item.team().empty(), item.everyone()};
    if (std::ranges::count(audiences, true) != 1)
      reader.fail("", "must be for one player, or one team, or everyone");
    if (id_ != EntityId::none) player();
    MessageLog& messages = room_.messages();
    if (!reader.problem && !messages.add({id_, team}, data))
      reader.fail("",
                  fmt::format("is refused while {} MiB of messages wait for players (64 times "
                              "--max-backlog); send it again later",
                              messages.capacity() >> 20U),
                  "limit");
  }

  void set(const Item::SetProperty& item) {
    if (item.name().empty() || item.name().size() > max_name_bytes)
      reader.fail("name", "must be 1 to 64 bytes long");
    if (item.value().size() > max_property_bytes)
      reader.fail("value", "must be at most 1 KiB", "too_large");
    const auto visibility = item.audience().empty()
                                ? journal::Visibility::owner
                                : reader.named<journal::Visibility>("audience", item.audience(),
                                                                    journal::visibility_names);
    if (!reader.problem &&
        !room_.set_property(
            {id_, item.name(),
             if_given(item.has_value(), journal::Property{item.value(), visibility})}))
      reader.fail("name", "is one too many: an entity has at most 64 properties", "limit");
  }

  Room& room_;
  const EntityView& self_;
  EntityId id_;
};

std::string subject_field(const Item& item) { return item.has_player() ? "player" : "entity"; }

tl::expected<std::optional<EntityView>, Problem> subject_of(const Item& item, Room& room) {
  const bool takes_none = !needs_subject(item);
  if (item.subject_case() == Item::SUBJECT_NOT_SET) {
    if (takes_none || item.has_message() || item.has_judge()) return std::nullopt;
    return tl::unexpected(Problem{"invalid", "entity", "is missing; give an entity or a player"});
  }
  if (takes_none)
    return tl::unexpected(Problem{"invalid", subject_field(item),
                                  item.has_set_relation()
                                      ? "cannot be given beside a group: each is a first side"
                                      : "is no part of the action " + action_of(item)});
  const Session* session =
      item.has_player() ? room.session_table().find_player(item.player()) : nullptr;
  auto view = room.world().find(session != nullptr ? session->who.entity : EntityId{item.entity()});
  if (!view) return tl::unexpected(problem_of(Refusal::unknown_entity, item));
  return view;
}

}  // namespace

tl::expected<ItemCommand, Problem> carry_out(const Item& item, Room& room, NameIndex& names,
                                             v1::ItemAnswer& answer) {
  if (item.action_case() == Item::ACTION_NOT_SET)
    return tl::unexpected(Problem{"invalid", "", "has no action"});
  if (repeat_hand_off(item, room, answer)) return std::nullopt;
  auto subject = subject_of(item, room);
  if (!subject) return tl::unexpected(subject.error());
  const EntityView view = std::move(*subject).value_or(EntityView{});
  if (item.has_despawn() && room.session_table().find(view.id) != nullptr)
    return tl::unexpected(
        Problem{"invalid", "despawn", "is not for a player's entity; kick the player"});
  if (is_about_parcel(item)) {
    if (auto problem = carry_out_parcel_item(item, view, room, answer))
      return tl::unexpected(problem->within(action_of(item)));
    return std::nullopt;
  }
  auto command = command_of(item, view, room.world(), names);
  if (!command || *command) return command;

  RoomAction action(room, view, names);
  action.carry_out(item);
  if (action.reader.problem) return tl::unexpected(action.reader.problem->within(action_of(item)));
  return std::nullopt;
}

Problem problem_of(Refusal refusal, const Item& item) {
  const std::string code(name_of(refusal));
  if (refusal == Refusal::unknown_entity) return {code, subject_field(item), "is not in the room"};
  if (refusal == Refusal::bad_value && item.has_set_resource())
    return {code, action_of(item),
            "the entity has no such resource, or the amount is out of range"};
  if (refusal == Refusal::bad_value && item.has_route())
    return {code, action_of(item), "must have at most 256 waypoints"};
  if (refusal == Refusal::wrong_target && item.has_attack())
    return {code, action_of(item), "the entity has no attack skill that can affect that target"};
  if (refusal == Refusal::world_full && item.has_set_wall())
    return {code, action_of(item), "a room holds at most 1,024 walls with names"};
  if (refusal == Refusal::world_full && item.has_join_group())
    return {code, action_of(item), "an entity is in at most 16 groups"};
  if (refusal == Refusal::world_full && item.has_set_relation())
    return {code, action_of(item),
            "an entity has at most 64 relations, and a room 4,096 between groups"};
  return {code, action_of(item), "was refused: " + code};
}

}  // namespace riposte
