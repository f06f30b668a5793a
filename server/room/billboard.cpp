#include "room/billboard.hpp"

#include "room/limits.hpp"
#include "wire/geometry.hpp"

namespace riposte {

bool Billboard::set(const journal::PropertySet& change) {
  Board& board = boards_[change.entity];
  journal::Circle widest = change.property ? change.property->shown_to : journal::Circle::owner;
  if (const auto old = board.properties.extract(change.name)) {
    widest = std::max(widest, old.mapped().shown_to);
  } else if (change.property && board.properties.size() >= max_properties) {
    return false;
  }
  if (change.property) board.properties.emplace(change.name, *change.property);
  for (std::size_t circle = 0; circle < board.versions.size() && circle <= wire::number(widest);
       ++circle)
    board.versions.at(circle) = ++last_version_;
  return true;
}

std::uint64_t Billboard::version(EntityId entity, journal::Circle circle) const {
  const auto board = boards_.find(entity);
  return board == boards_.end() ? 0 : board->second.versions.at(wire::number(circle));
}

void Billboard::encode(EntityId entity, journal::Circle circle, v1::Properties& out) const {
  out.set_entity(wire::number(entity));
  const auto board = boards_.find(entity);
  if (board == boards_.end()) return;
  for (const auto& [name, property] : board->second.properties) {
    if (property.shown_to >= circle) (*out.mutable_values())[name] = property.value;
  }
}

}  // namespace riposte
