// Shows the core's values in the messages of failed tests.
#pragma once

#include <ostream>

#include "riposte/events.hpp"

namespace riposte {

template <class Tag, class Rep>
std::ostream& operator<<(std::ostream& out, Quantity<Tag, Rep> value) {
  return out << value.count;
}

std::ostream& operator<<(std::ostream& out, EntityId id);
std::ostream& operator<<(std::ostream& out, Refusal refusal);
std::ostream& operator<<(std::ostream& out, Position at);
std::ostream& operator<<(std::ostream& out, const Hit& hit);
std::ostream& operator<<(std::ostream& out, const Flaw& flaw);

}  // namespace riposte
