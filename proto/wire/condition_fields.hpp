// The table of what every onlooker is sent of an entity, beside its pose. A row joins a member of
// `Condition` to its field of the message, and is all that the server and the C++ client need.
#pragma once

#include <optional>
#include <tuple>
#include <type_traits>

#include "riposte/v1/snapshot.pb.h"
#include "riposte/views.hpp"
#include "wire/geometry.hpp"

namespace riposte::wire {

/// For a number, a flag, an id or a quantity. An optional member also needs the field's `has`.
template <class Value, class Number>
struct ScalarField {
  Value Condition::* member;
  Number (v1::Condition::*get)() const;
  void (v1::Condition::*set)(Number);
  bool (v1::Condition::*has)() const = nullptr;

  void encode(const Condition& condition, v1::Condition& out) const {
    if constexpr (is_optional) {
      if (const Value& value = condition.*member) (out.*set)(number_of(*value));
    } else {
      (out.*set)(number_of(condition.*member));
    }
  }
  void decode(const v1::Condition& message, Condition& out) const {
    if constexpr (is_optional) {
      if ((message.*has)()) out.*member = value_of<typename Value::value_type>((message.*get)());
    } else {
      out.*member = value_of<Value>((message.*get)());
    }
  }

 private:
  static constexpr bool is_optional = requires(Value value) { value.has_value(); };

  template <class Plain>
  static Number number_of(Plain value) {
    if constexpr (std::is_class_v<Plain>) {
      return static_cast<Number>(value.count);
    } else {
      return static_cast<Number>(value);
    }
  }
  template <class Plain>
  static Plain value_of(Number number) {
    if constexpr (std::is_class_v<Plain>) {
      return Plain(static_cast<decltype(Plain::count)>(number));
    } else {
      return static_cast<Plain>(number);
    }
  }
};

template <class Value, class Number, class... More>
ScalarField(Value Condition::*, Number (v1::Condition::*)() const, More...)
    -> ScalarField<Value, Number>;

struct StatusesField {
  static void encode(const Condition& condition, v1::Condition& out) {
    for (const StatusView& status : condition.statuses) {
      v1::Condition::Status& held = *out.add_statuses();
      held.set_status(number(status.status));
      held.set_stacks(status.stacks);
      held.set_ends(number(status.ends.value_or(Tick{})));
      held.set_tether(number(status.tether));
    }
  }
  static void decode(const v1::Condition& message, Condition& out) {
    for (const v1::Condition::Status& held : message.statuses()) {
      out.statuses.push_back({StatusId{held.status()}, held.stacks(),
                              held.ends() == 0 ? std::nullopt : std::optional(tick_of(held.ends())),
                              EntityId{held.tether()}});
    }
  }
};

#define RIPOSTE_ROW(name) &Condition::name, &v1::Condition::name, &v1::Condition::set_##name

inline constexpr std::tuple condition_fields{
    ScalarField{RIPOSTE_ROW(team)},
    ScalarField{RIPOSTE_ROW(health)},
    ScalarField{RIPOSTE_ROW(max_health)},
    ScalarField{RIPOSTE_ROW(shield)},
    ScalarField{RIPOSTE_ROW(staggered)},
    ScalarField{RIPOSTE_ROW(guarding)},
    ScalarField{RIPOSTE_ROW(traits)},
    ScalarField{RIPOSTE_ROW(casting), &v1::Condition::has_casting},
    ScalarField{RIPOSTE_ROW(colliders_on)},
    ScalarField{RIPOSTE_ROW(placed)},
    StatusesField{},
};

#undef RIPOSTE_ROW

}  // namespace riposte::wire
