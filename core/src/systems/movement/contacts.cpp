#include "systems/movement/contacts.hpp"

namespace riposte {
namespace {

bool in_contact(ColliderHandle a, ColliderHandle b, const HistoryFrame& frame) {
  // The map counts as one owner, like an entity, and an owner's colliders ignore each other.
  if (frame.id_of(a).entity == frame.id_of(b).entity) return false;
  const Collider& first = frame.collider(a);
  const Collider& second = frame.collider(b);
  if ((first.touches & second.layers) == 0 && (second.touches & first.layers) == 0) return false;
  return judge(frame.body(a), frame.body(b)).hit;
}

}  // namespace

void Contacts::report(const History& history, Step& step) {
  const HistoryFrame& frame = history.frame(step.now());
  frame.find_pairs(touching_);
  const auto apart = [&](PairKey key) {
    return !in_contact(ColliderHandle(lesser_of(key)), ColliderHandle(greater_of(key)), frame);
  };
  touching_.keep_until(std::ranges::remove_if(touching_, apart).begin());
  tracker_.update(touching_);
  // The last tick's frame still knows those who have left since.
  report(tracker_.exits(), false, history.frame(step.now() - Tick{1}), step.events);
  report(tracker_.enters(), true, frame, step.events);
}

void Contacts::report(std::span<const PairKey> keys, bool entered, const HistoryFrame& frame,
                      Events& events) {
  sorted_.assign(keys.begin(), keys.end());
  std::ranges::sort(sorted_);  // The grid's order depends on the processor.
  for (const PairKey key : sorted_) {
    const ColliderId a = frame.id_of(ColliderHandle(lesser_of(key)));
    const ColliderId b = frame.id_of(ColliderHandle(greater_of(key)));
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
