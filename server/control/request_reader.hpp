// Reads the values in a request as the core's types. It keeps the first problem, and gives a
// harmless value in place of one that cannot be read, so that a caller checks only once, at the
// end.
#pragma once

#include "control/control_request.hpp"
#include "control/name_index.hpp"
#include "journal/entry.hpp"
#include "riposte/referee.hpp"

namespace riposte {

class RequestReader {
 public:
  using Doubles = google::protobuf::RepeatedField<double>;
  using Spots = google::protobuf::RepeatedPtrField<v1::Spot>;

  void fail(std::string_view field, std::string text, std::string code = "invalid");
  void fail(std::string_view field, UnknownName unknown);
  /// Records the first flaw, with `part` before its field.
  void add(std::string_view part, const std::vector<Flaw>& flaws);

  /// A value beyond plus or minus the limit fails, and gives 0.
  double number(std::string_view field, double value, double limit);
  Length length(std::string_view field, double value) { return metres(number(field, value, 1e6)); }
  Angle yaw(std::string_view field, double value);
  referee::Time time(std::string_view field, double milliseconds);
  // These two are empty if their value is.
  std::optional<Position> position(std::string_view field, const Doubles& value);
  std::optional<Duration> duration(std::string_view field, const std::string& value);
  std::vector<GroundPoint> spots(std::string_view field, const Spots& value);

  Area area(const v1::AreaSpec& spec);
  /// A capsule's `to` is in the same frame as `at`.
  BodyShape body(const v1::BodySpec& spec, const std::string& path = "body", Position at = {});
  Wall wall(const v1::Item::SetWall& spec);
  /// The redirect's `room` is left empty.
  journal::Redirect server(const std::string& field, const v1::ServerAddress& spec);

  template <class Value>
  Value required(std::string_view field, std::optional<Value> value) {
    if (!value) fail(field, "is missing");
    return value.value_or(Value{});
  }

  /// The place of the thing that the field names.
  template <class Id, class Things>
  Id named(std::string_view field, const std::string& name, const Things& things) {
    if (name.empty()) {
      fail(field, "is missing");
    } else if (const auto found =
                   names != nullptr ? names->find(name, things) : NameIndex().find(name, things)) {
      return static_cast<Id>(*found);
    } else {
      fail(field, unknown_name(field, name, things, any_thing));
    }
    return {};
  }

  NameIndex* names = nullptr;  ///< Without one, each name costs as much as its whole list.
  std::optional<Problem> problem;
};

template <class Value>
std::optional<Value> if_given(bool given, Value value) {
  return given ? std::optional(std::move(value)) : std::nullopt;
}

/// Such as "items.3".
std::string item_path(int index);
/// The name of the item's action. Empty if it has none that this release knows.
std::string action_of(const v1::Item& item);

}  // namespace riposte
