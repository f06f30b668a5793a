#include "replication/interest.hpp"

#include <algorithm>

#include "replication/slot_lists.hpp"

namespace riposte {

void Interest::remove_observer(EntityId entity) {
  std::erase_if(observers_, [&](const Observer& observer) { return observer.id == entity; });
}

bool Interest::owns_summon(Slot slot) const {
  return std::ranges::count(observers_, slot, &Observer::slot) > 0;
}

journal::Visibility Interest::visibility_of(Slot slot, const TickSnapshot& snapshot) const {
  if (is_spectator() || owns(slot)) return journal::Visibility::owner;
  const TeamId team = snapshot.entities().condition(slot).team;
  return team != TeamId::none && self_ != no_slot &&
                 team == snapshot.entities().condition(self_).team
             ? journal::Visibility::team
             : journal::Visibility::everyone;
}

v1::Stance Interest::stance_of(Slot slot, const TickSnapshot& snapshot) const {
  const std::optional<Stance> stance = snapshot.entities().unusual_stance(self_, slot);
  return stance ? static_cast<v1::Stance>(static_cast<int>(*stance) + 1) : v1::STANCE_UNSPECIFIED;
}

void Interest::follow(const TickSnapshot& snapshot) {
  const Publication& entities = snapshot.entities();
  for (Observer& observer : observers_) {
    if (observer.slot == no_slot || entities.ids()[observer.slot] != observer.id)
      observer.slot = entities.slot_of(observer.id);
  }
  self_ = is_spectator() ? no_slot : observers_.front().slot;
}

void Interest::forget_the_replaced(const TickSnapshot& snapshot) {
  std::size_t kept = 0;
  for (std::size_t i = 0; i < seen_.size(); ++i) {
    if (snapshot.stamps(seen_[i]).entity > looked_) {
      seen_bits_.remove(seen_[i]);
    } else {
      seen_[kept] = seen_[i];
      waits_[kept++] = waits_[i];
    }
  }
  seen_.resize(kept);
  waits_.resize(kept);
}

void Interest::find(const TickSnapshot& snapshot, std::vector<Slot>& found) {
  const Publication& entities = snapshot.entities();
  const auto look_from = [&](Observer& observer, std::vector<Slot>& seen) {
    if (observer.slot == no_slot) {
      seen.clear();
    } else if (entities.shares_vision(observer.slot)) {
      entities.look(observer.slot, {}, seen_bits_, seen);
    } else {
      const Position at = entities.poses()[observer.slot].at;
      entities.look(observer.slot, observer.neighbours.near(at, snapshot.anchors(), entities),
                    seen_bits_, seen);
    }
  };
  if (is_spectator()) {
    found.assign(entities.slots().begin(), entities.slots().end());
    return;
  }
  look_from(observers_.front(), found);
  for (Observer& pet : std::span(observers_).subspan(1)) {
    static thread_local std::vector<Slot> by_pet;
    static thread_local std::vector<Slot> by_any;
    if (is_dead_summon(pet, entities)) {
      by_pet.assign(1, pet.slot);
    } else {
      look_from(pet, by_pet);
    }
    by_any.clear();
    const auto id_of = [&](Slot slot) { return entities.ids()[slot]; };
    std::ranges::set_union(found, by_pet, std::back_inserter(by_any), {}, id_of, id_of);
    found.swap(by_any);
  }
}

void Interest::look(const TickSnapshot& snapshot) {
  static thread_local std::vector<Slot> found;
  static thread_local std::vector<std::uint32_t> waits;
  seen_bits_.reach(snapshot.entities().ids().size());
  if (snapshot.last_arrival() > looked_) forget_the_replaced(snapshot);
  find(snapshot, found);

  lost_.clear();
  waits.resize(found.size());
  for (std::size_t old = 0, now = 0; old < seen_.size() || now < found.size();) {
    if (const std::size_t run =
            common_run(std::span(seen_).subspan(old), std::span(found).subspan(now))) {
      std::copy_n(&waits_[old], run, &waits[now]);
      old += run;
      now += run;
    } else if (now < found.size() && !seen_bits_.has(found[now])) {
      seen_bits_.add(found[now]);
      waits[now++] = 0;
    } else {
      seen_bits_.remove(seen_[old]);
      lost_.push_back(seen_[old++]);
    }
  }
  seen_.swap(found);
  waits_.swap(waits);
  looked_before_ = std::exchange(looked_, snapshot.number());
}

bool Interest::is_dead_summon(const Observer& observer, const Publication& entities) const {
  return &observer != observers_.data() && observer.slot != no_slot &&
         entities.condition(observer.slot).health == Health{};
}

bool Interest::would_see(Slot slot, const TickSnapshot& snapshot) const {
  return is_spectator() || std::ranges::any_of(observers_, [&](const Observer& observer) {
           if (observer.slot == no_slot) return false;
           if (is_dead_summon(observer, snapshot.entities())) return observer.slot == slot;
           const Sight sight = snapshot.entities().sight(observer.slot, slot);
           return sight == Sight::clear || (sight == Sight::fringe && seen_bits_.has(slot) &&
                                            snapshot.stamps(slot).entity <= looked_);
         });
}

bool Interest::has_lost(Slot slot, const TickSnapshot& snapshot) const {
  return std::ranges::count(lost_, slot) > 0 && snapshot.stamps(slot).entity <= looked_before_;
}

void Interest::list_hazards(const TickSnapshot& snapshot,
                            std::vector<const HazardView*>& hazards) const {
  const Publication& entities = snapshot.entities();
  hazards.clear();
  for (const HazardView& hazard : entities.hazards()) {
    const auto sees_it = [&](const Observer& observer) {
      return observer.slot != no_slot && !is_dead_summon(observer, entities) &&
             entities.in_sight(observer.slot, hazard);
    };
    if (!is_spectator() && std::ranges::none_of(observers_, sees_it)) continue;
    const Slot tracked = entities.slot_of(entities.tracked_by(hazard));
    if (tracked == no_slot || sees(tracked, snapshot)) hazards.push_back(&hazard);
  }
}

void Interest::list_memory(WorkingSet& set) const {
  if (const auto words = seen_bits_.words(); words.size() <= 64) set.add_all(words);
  if (seen_.size() > most_rows_prefetched) return;
  for (const Observer& observer : observers_) set.add_all(observer.neighbours.listed());
  set.add_all(seen_, waits_);
}

}  // namespace riposte
