#include "replication/property_store.hpp"

#include "ops/limits.hpp"
#include "wire/geometry.hpp"

namespace riposte {

bool PropertyStore::set(const journal::PropertySet& change) {
  EntityProperties& own = by_entity_[change.entity];
  journal::Visibility widest =
      change.property ? change.property->shown_to : journal::Visibility::owner;
  if (const auto old = own.properties.extract(change.name)) {
    widest = std::max(widest, old.mapped().shown_to);
  } else if (change.property && own.properties.size() >= max_properties) {
    return false;
  }
  if (change.property) own.properties.emplace(change.name, *change.property);
  for (std::size_t visibility = 0;
       visibility < own.versions.size() && visibility <= wire::number(widest); ++visibility)
    own.versions.at(visibility) = ++last_version_;
  return true;
}

journal::Properties PropertyStore::all_of(EntityId entity) const {
  const auto own = by_entity_.find(entity);
  return own == by_entity_.end() ? journal::Properties() : own->second.properties;
}

std::uint64_t PropertyStore::version(EntityId entity, journal::Visibility visibility) const {
  const auto own = by_entity_.find(entity);
  return own == by_entity_.end() ? 0 : own->second.versions.at(wire::number(visibility));
}

void PropertyStore::encode(EntityId entity, journal::Visibility visibility,
                           v1::Properties& out) const {
  out.set_entity(wire::number(entity));
  const auto own = by_entity_.find(entity);
  if (own == by_entity_.end()) return;
  for (const auto& [name, property] : own->second.properties) {
    if (property.shown_to >= visibility) (*out.mutable_values())[name] = property.value;
  }
}

}  // namespace riposte
