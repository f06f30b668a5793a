// Reaches every value of one type within a stored struct, however deep it lies.
#pragma once

#include <optional>
#include <string>
#include <variant>

#include "storage/schema.hpp"

namespace riposte::storage {

/// In the order in which they are stored. `visit` can change them. A map's keys are left out.
template <class Wanted, class Value>
void for_each_value(Value& value, const auto& visit) {
  if constexpr (std::is_same_v<Value, Wanted>) {
    visit(value);
  } else if constexpr (std::is_const_v<Value> || std::is_scalar_v<Value> || is_a<Value, Quantity> ||
                       is_a<Value, std::chrono::duration> || std::is_same_v<Value, std::string>) {
    return;
  } else if constexpr (is_a<Value, std::optional>) {
    if (value) for_each_value<Wanted>(*value, visit);
  } else if constexpr (is_a<Value, CopyOnWrite>) {
    if (!value.untouched()) for_each_value<Wanted>(value.edit(), visit);
  } else if constexpr (is_a<Value, std::variant>) {
    std::visit([&](auto& kind) { for_each_value<Wanted>(kind, visit); }, value);
  } else if constexpr (std::ranges::range<Value>) {
    for (auto& element : value) for_each_value<Wanted>(element, visit);
  } else {
    [&]<class... Listed>(Fields<Listed...>) {
      (for_each_value<Wanted>(Listed::of(value), visit), ...);
    }(FieldsOf<Value>());
  }
}

}  // namespace riposte::storage
