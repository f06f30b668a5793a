#include "control/parcel_items.hpp"

#include <algorithm>

#include "control/action_fields.hpp"
#include "results/parcels.hpp"
#include "text/text.hpp"
#include "wire/geometry.hpp"

namespace riposte {
namespace {

using journal::ParcelVerdict;
using MaybeProblem = std::optional<Problem>;

Problem needs_journal() { return {"invalid", "", "needs a server with a --journal"}; }

MaybeProblem export_parcel(const EntityView& subject, const std::string* to, Room& room,
                           v1::Parcel& out) {
  if (subject.owner != EntityId::none)
    return Problem{"invalid", "", "is not for a summon, which goes in its owner's parcel"};
  if (room.departures().is_pending(subject.id) ||
      room.room_log().metadata().leaving.contains(subject.id))
    return Problem{"unknown_entity", "", "is for an entity that has just left"};
  if (to == nullptr) {
    write_parcel(room.characters().export_parcel(subject.id, ""), out);
    return {};
  }
  if (to->empty() || to->size() > max_name_bytes)
    return Problem{"invalid", "to", "must be a room's id, 1 to 64 bytes long"};
  if (room.room_log().header() == nullptr) return needs_journal();
  if (room.characters().table().frozen.size() >= max_open_hand_offs)
    return Problem{"limit", "", "the room has 8,192 hand-offs that are not settled"};
  write_parcel(room.departures().hand_off(subject.id, *to), out);
  return {};
}

tl::expected<journal::CharacterParcel, Problem> open_parcel(const std::string& data, Room& room) {
  const auto fail = [](std::string code, std::string text) {
    return tl::unexpected(Problem{std::move(code), "data", std::move(text)});
  };
  if (data.empty()) return fail("invalid", "is missing");
  auto parcel = journal::decode_parcel(data);
  if (!parcel) return fail("invalid", "is no parcel, is damaged, or is from a later release");
  if (parcel->to.empty()) return std::move(*parcel);
  if (parcel->to != room.name())
    return fail("wrong_room", "is a hand-off to the room " + in_quotes(parcel->to));
  if (room.room_log().header() == nullptr) return tl::unexpected(needs_journal());
  return std::move(*parcel);
}

/// Accepts or refuses a parcel that the room has not met. A mistake in the request does neither.
tl::expected<journal::Imported, Problem> judge(const v1::Item::ImportParcel& item,
                                               const journal::CharacterParcel& parcel, Room& room) {
  const World& world = room.world();
  const EntityView nobody;
  RequestReader reader;
  Import import{.character = parcel.state};
  if (const auto at = reader.position("at", item.at()))
    import.pose = {*at, reader.yaw("yaw", item.yaw())};
  if (item.has_team()) import.team = ActionFields(world, nobody, reader).team_named(item.team());
  if (reader.problem) return tl::unexpected(*reader.problem);
  const auto preview = world.preview(import);
  if (!preview && preview.error().field == "pose")
    return tl::unexpected(Problem{"invalid", "at", preview.error().problem});

  room.characters().settle_if_overtaken(parcel.id, room.name());
  std::optional<std::string> objection = room.characters().conflict_with(parcel);
  if (!objection && !preview) objection = "the parcel " + preview.error().problem;
  if (!objection) objection = room.objection_to_import();
  if (objection)
    return journal::Imported{parcel.id, parcel.player, ParcelVerdict::refused, *objection};
  return journal::Imported{
      .id = parcel.id,
      .player = parcel.player,
      .verdict = ParcelVerdict::accepted,
      .notes = preview->notes,
      .staged = journal::StagedCharacter{item.data(), parcel.player, parcel.ticket, import.pose,
                                         if_given(item.has_team(), item.team()),
                                         item.stage() && !parcel.player.empty(), world.tick()}};
}

MaybeProblem import_parcel(const v1::Item::ImportParcel& item, Room& room, v1::ItemAnswer& answer) {
  const auto parcel = open_parcel(item.data(), room);
  if (!parcel) return parcel.error();
  const bool is_hand_off = !parcel->to.empty();
  std::optional<journal::Imported> imported = room.characters().standing_answer(*parcel);
  if (!imported) {
    auto judged = judge(item, *parcel, room);
    if (!judged) return judged.error();
    // A saved character can try again. A hand-off cannot, since its source may have thawed it.
    if (is_hand_off || judged->staged) room.characters().note(*judged);
    imported = std::move(*judged);
  }
  write_verdict(*imported, *answer.mutable_verdict());
  if (is_hand_off || imported->verdict == ParcelVerdict::accepted) return {};
  return Problem{answer.verdict().verdict(), "", answer.verdict().reason()};
}

MaybeProblem cancel_hand_off(const v1::Item::CancelHandOff& item, Room& room,
                             v1::ParcelVerdict& out) {
  const auto parcel = open_parcel(item.data(), room);
  if (!parcel) return parcel.error();
  if (parcel->to.empty())
    return Problem{"invalid", "data", "is a saved character, and no hand-off"};
  std::optional<journal::Imported> imported = room.characters().standing_answer(*parcel);
  if (!imported) {
    imported = {parcel->id, parcel->player, ParcelVerdict::refused, "its backend has cancelled it"};
    room.characters().note(*imported);
  }
  write_verdict(*imported, out);
  return {};
}

MaybeProblem settle_hand_off(const v1::Item::SettleHandOff& item, Room& room) {
  RequestReader reader;
  const auto verdict =
      reader.named<ParcelVerdict>("verdict", item.verdict(), journal::parcel_verdict_names);
  journal::Redirect redirect = reader.server("server", item.server());
  if (reader.problem) return reader.problem;

  const journal::CharacterTable& table = room.characters().table();
  if (const auto frozen = table.frozen.find(item.character());
      frozen != table.frozen.end() && frozen->second.id.generation == item.generation()) {
    redirect.room = frozen->second.to;
    room.departures().settle({frozen->second.id, frozen->second.player, verdict, redirect});
    return {};
  }
  const auto known = table.known.find(item.character());
  const journal::Settled* last =
      known != table.known.end() && known->second.settled ? &*known->second.settled : nullptr;
  if (last == nullptr || last->id.generation < item.generation())
    return Problem{"not_found", "character", "has no hand-off of that generation from this room"};
  if (last->id.generation > item.generation() ||
      journal::thaws(last->verdict) == journal::thaws(verdict) ||
      verdict == ParcelVerdict::superseded)
    return {};
  return Problem{"conflict", "verdict",
                 journal::thaws(last->verdict)
                     ? "comes too late: the character has been thawed here"
                     : "comes too late: the character has been deleted here"};
}

}  // namespace

bool is_about_parcel(const v1::Item& item) {
  return item.has_export_parcel() || item.has_import_parcel() || item.has_hand_off() ||
         item.has_cancel_hand_off() || item.has_settle_hand_off();
}

bool repeat_hand_off(const v1::Item& item, Room& room, v1::ItemAnswer& answer) {
  if (!item.has_hand_off()) return false;
  for (const auto& [character, frozen] : room.characters().table().frozen) {
    const bool same = item.has_player() ? !frozen.player.empty() && frozen.player == item.player()
                                        : frozen.entity == EntityId{item.entity()};
    if (!same || frozen.to != item.hand_off().to()) continue;
    write_parcel(frozen, *answer.mutable_parcel());
    return true;
  }
  return false;
}

MaybeProblem carry_out_parcel_item(const v1::Item& item, const EntityView& subject, Room& room,
                                   v1::ItemAnswer& answer) {
  if (item.has_import_parcel()) return import_parcel(item.import_parcel(), room, answer);
  if (item.has_settle_hand_off()) return settle_hand_off(item.settle_hand_off(), room);
  const MaybeProblem problem =
      item.has_cancel_hand_off()
          ? cancel_hand_off(item.cancel_hand_off(), room, *answer.mutable_verdict())
          : export_parcel(subject, item.has_hand_off() ? &item.hand_off().to() : nullptr, room,
                          *answer.mutable_parcel());
  if (problem) answer.Clear();
  return problem;
}

void add_imported_entity(Room& room, v1::ItemAnswer& answer) {
  if (answer.verdict().verdict() != journal::parcel_verdict_names.front()) return;
  for (const auto& [entity, character] : room.characters().table().present) {
    if (character == answer.verdict().character()) answer.set_entity(wire::number(entity));
  }
}

}  // namespace riposte
