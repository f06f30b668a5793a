// Reads the fields of an action's message as the members of a command, each by the member's type.
#pragma once

#include <google/protobuf/message.h>

#include "base/members.hpp"
#include "control/request_reader.hpp"
#include "riposte/world.hpp"

namespace riposte {

inline constexpr double max_amount = 1e15;

/// One field of a message.
struct ActionField {
  const google::protobuf::Message& message;
  const google::protobuf::FieldDescriptor& descriptor;

  [[nodiscard]] const std::string& name() const { return descriptor.name(); }
  [[nodiscard]] bool given() const;
  [[nodiscard]] std::string text() const {
    return message.GetReflection()->GetString(message, &descriptor);
  }
};

/// To give commands a new type of member, add a `read` for it.
class ActionFields {
 public:
  /// Problems go to `specs`.
  ActionFields(const World& world, const EntityView& subject, RequestReader& reader)
      : world_(world), game_(world.game()), subject_(subject), reader_(reader) {}

  /// The command's first member is its entity, and the rest are the message's fields in order.
  template <class Kind>
  Kind command(const google::protobuf::Message& action) {
    Kind command{subject_.id};
    std::apply(
        [&](EntityId /*entity*/, auto&... members) {
          [[maybe_unused]] int index = 0;  // NOLINT(misc-const-correctness): unless it has none
          (read({action, *action.GetDescriptor()->field(index++)}, members), ...);
        },
        members_of(command));
    return command;
  }

  /// None if the name is empty.
  TeamId team_named(const std::string& name);
  std::uint32_t collider_named(const std::string& name);

 private:
  template <class Value>
  void read(ActionField field, std::optional<Value>& out) {
    if (field.given()) read(field, out.emplace());
  }

  static void read(ActionField field, bool& out);
  static void read(ActionField field, int& out);
  void read(ActionField field, double& out);
  void read(ActionField field, Health& out);
  void read(ActionField field, Duration& out);
  void read(ActionField field, Position& out);
  void read(ActionField field, std::vector<GroundPoint>& out);
  void read(ActionField field, std::vector<Position>& out);
  static void read(ActionField field, std::string& out) { out = field.text(); }
  void read(ActionField field, EntityId& out);
  void read(ActionField field, TeamId& out) { out = team_named(field.text()); }
  void read(ActionField field, SkillId& out) { out = named<SkillId>(field, game_.skills); }
  void read(ActionField field, StatusId& out) { out = named<StatusId>(field, game_.statuses); }
  void read(ActionField field, ResourceId& out) { out = named<ResourceId>(field, game_.resources); }
  void read(ActionField field, DamageTypeId& out) {
    out = named<DamageTypeId>(field, game_.damage_types);
  }
  /// One of the subject's colliders.
  void read(ActionField field, std::uint32_t& out) { out = collider_named(field.text()); }

  template <class Id>
  Id named(ActionField field, const auto& things) {
    return reader_.named<Id>(field.name(), field.text(), things);
  }

  const World& world_;
  const Game& game_;
  const EntityView& subject_;
  RequestReader& reader_;
};

}  // namespace riposte
