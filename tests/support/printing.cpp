#include "support/printing.hpp"

namespace riposte {

std::ostream& operator<<(std::ostream& out, EntityId id) {
  return out << '#' << static_cast<std::uint64_t>(id);
}
std::ostream& operator<<(std::ostream& out, Refusal refusal) { return out << name_of(refusal); }
std::ostream& operator<<(std::ostream& out, Position at) {
  return out << '(' << at.x << ", " << at.y << ", " << at.z << ") mm";
}
std::ostream& operator<<(std::ostream& out, const Flaw& flaw) {
  return out << flaw.field << ' ' << flaw.problem;
}

std::ostream& operator<<(std::ostream& out, const Hit& hit) {
  return out << hit.cast.caster << " hits " << hit.victim << " for " << hit.damage << ", outcome "
             << static_cast<int>(hit.outcome);
}

}  // namespace riposte
