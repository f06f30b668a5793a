// The scenes of the last few ticks, through which a query looks at any recent moment.
#pragma once

#include <vector>

#include "world/scene.hpp"
#include "world/step.hpp"

namespace riposte {

/// A hurtbox that a query found.
struct Found {
  Slot slot = 0;
  std::uint32_t hurtbox = 0;
};

class History {
 public:
  using Saved = std::vector<std::vector<Stance>>;

  explicit History(const Game& game);

  void record(const State& state) { scenes_[place_of(state.tick)].capture(state.roster); }
  [[nodiscard]] const Scene& scene(Tick tick) const { return scenes_[place_of(tick)]; }
  [[nodiscard]] bool covers(Moment moment, Tick now) const;

  /// Calls `visit(Found)` once for each entity with a hurtbox of those layers in the area at that
  /// moment. It leaves out any that has died or teleported since.
  template <class Visit>
  void for_each_in(const PlacedArea& area, Moment moment, Layers layers, const Roster& roster,
                   Column<std::uint32_t>& scratch, const Visit& visit) const {
    // A scene spans the time from the tick before it to its own.
    const bool between = moment.fraction != 0;
    const Scene& then = scene(between ? moment.tick + Tick{1} : moment.tick);
    then.find_in(area, between ? moment.fraction : Scene::end_of_tick, scratch);

    EntityId last = EntityId::none;
    for (const std::uint32_t bits : scratch) {
      const Handle handle(bits);
      if (!then.is_live_hurtbox(handle) || (then.collider(handle).layers & layers) == 0) continue;
      // A newer entity in the same slot was placed after the moment, so this rules it out too.
      const Entity& entity = roster.slots()[handle.slot()];
      if (entity.id == last || !entity.alive() || entity.placed > moment.tick) continue;
      last = entity.id;
      visit(Found{handle.slot(), handle.index()});
    }
  }

  [[nodiscard]] Saved save() const;
  void restore(const Saved& saved);

 private:
  [[nodiscard]] std::size_t place_of(Tick tick) const {
    return static_cast<std::size_t>(tick.count) % scenes_.size();
  }

  std::vector<Scene> scenes_;
};

}  // namespace riposte
