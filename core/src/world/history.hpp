// The scenes of the last few ticks, through which a query looks at any recent moment.
#pragma once

#include <vector>

#include "world/scene.hpp"
#include "world/step.hpp"

namespace riposte {

/// The world as it was at one moment.
struct Then {
  const Scene& scene;
  int time;  ///< Within the scene's tick.
  Moment moment;

  [[nodiscard]] Pose pose_of(Slot slot) const {
    const Path& path = scene.saved().stances[slot].path;
    return interpolate(path.from, path.to, time, Scene::end_of_tick);
  }

  /// Empty if it has been placed since.
  [[nodiscard]] std::optional<Pose> pose_of(const Entity& entity, const Roster& roster) const {
    return entity.placed <= moment.tick ? std::optional(pose_of(roster.slot_of(entity)))
                                        : std::nullopt;
  }

  /// Its owner, if it was a hurtbox in one of the layers and has not died or teleported since.
  [[nodiscard]] const Entity* victim(Handle handle, Layers layers, const Roster& roster) const {
    if (handle.fixed()) return nullptr;
    // A newer entity in the same slot was placed after the moment, so this rules it out too.
    const Entity& entity = roster.slots()[handle.slot()];
    if (!entity.alive() || entity.placed > moment.tick) return nullptr;
    return scene.is_live_hurtbox(handle) && (scene.collider(handle).layers & layers) != 0 ? &entity
                                                                                          : nullptr;
  }
};

class History {
 public:
  using Saved = std::vector<Scene::Saved>;

  History(const Game& game, const Kernels& kernels);

  void record(const State& state) {
    scenes_[place_of(state.tick)].capture(state.roster, state.tick);
  }
  [[nodiscard]] const Scene& scene(Tick tick) const { return scenes_[place_of(tick)]; }
  [[nodiscard]] bool covers(Moment moment, Tick now) const;

  [[nodiscard]] Then at(Moment moment) const {
    // A scene spans the time from the tick before it to its own.
    if (moment.fraction == 0) return {scene(moment.tick), Scene::end_of_tick, moment};
    return {scene(moment.tick + Tick{1}), moment.fraction, moment};
  }

  // These two cover the tick's length of time that ends at that moment.
  [[nodiscard]] Moving moving(Handle handle, const Then& then) const;
  void find_along(Position from, Position to, Length range, const Then& then,
                  Column<std::uint32_t>& found) const;

  [[nodiscard]] Saved save() const;
  void restore(const Saved& saved);

 private:
  [[nodiscard]] std::size_t place_of(Tick tick) const {
    return static_cast<std::size_t>(tick.count) % scenes_.size();
  }

  std::vector<Scene> scenes_;
};

}  // namespace riposte
