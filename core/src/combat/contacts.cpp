#include "combat/contacts.hpp"

namespace riposte {
namespace {

bool in_contact(Handle a, Handle b, const Scene& scene) {
  // The map counts as one owner, like an entity, and an owner's colliders ignore each other.
  if (scene.id_of(a).entity == scene.id_of(b).entity) return false;
  const Collider& first = scene.collider(a);
  const Collider& second = scene.collider(b);
  if ((first.touches & second.layers) == 0 && (second.touches & first.layers) == 0) return false;
  return judge(scene.body(a), scene.body(b)).hit;
}

}  // namespace

void Contacts::report(const History& history, Step& step) {
  const Scene& scene = history.scene(step.now());
  scene.find_pairs(touching_);
  const auto apart = [&](PairKey key) {
    return !in_contact(Handle(lesser_of(key)), Handle(greater_of(key)), scene);
  };
  touching_.keep_until(std::ranges::remove_if(touching_, apart).begin());
  tracker_.update(touching_);
  // The last tick's scene still knows those who have left since.
  report(tracker_.exits(), false, history.scene(step.now() - Tick{1}), step.events);
  report(tracker_.enters(), true, scene, step.events);
}

void Contacts::report(std::span<const PairKey> keys, bool entered, const Scene& scene,
                      Events& events) {
  sorted_.assign(keys.begin(), keys.end());
  std::ranges::sort(sorted_);  // The grid's order depends on the processor.
  for (const PairKey key : sorted_) {
    const ColliderId a = scene.id_of(Handle(lesser_of(key)));
    const ColliderId b = scene.id_of(Handle(greater_of(key)));
    events.emplace_back(Contact{a, b, entered});
    events.emplace_back(Contact{b, a, entered});
  }
}

std::vector<PairKey> Contacts::save() const {
  std::vector<PairKey> saved(touching_.begin(), touching_.end());
  std::ranges::sort(saved);
  return saved;
}

void Contacts::restore(std::span<const PairKey> touching) {
  std::ranges::copy(touching, touching_.reset(touching.size()));
  tracker_.update(touching_);
}

}  // namespace riposte
