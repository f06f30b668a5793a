#include "combat/swings.hpp"

#include <algorithm>

#include "combat/casts.hpp"
#include "geometry/body.hpp"

namespace riposte {
namespace {

/// Notes that a hitbox touched a victim, and returns whether that is a hit. `held` says that it is
/// still on the victim as the tick ends.
bool note_touch(const Swing& swing, const Striking& striking, std::uint32_t hitbox, EntityId victim,
                bool held, Tick now) {
  std::vector<Touch>& touches = striking.caster.touches;
  const auto known = std::ranges::find_if(touches, [&](const Touch& touch) {
    return touch.victim == victim && touch.strike == striking.index &&
           (touch.hitbox == hitbox || !swing.rehit);
  });
  const Tick last_held = held ? now : Tick{-1};
  if (known == touches.end()) {
    touches.push_back({victim, striking.index, hitbox, last_held});
    return true;
  }
  const bool parted = std::exchange(known->last_held, last_held) + Tick{1} < now;
  return swing.rehit && parted;
}

/// What one hitbox did to one victim during the tick.
struct Graze {
  Found first;
  bool held = false;
};

/// Calls `visit(Graze)` for each entity with a hurtbox that the hitbox touched.
template <class Visit>
void sweep(const Collider& hitbox, const Striking& striking, const Scene& scene,
           Column<std::uint32_t>& found, const Visit& visit) {
  // A sweep starts afresh with each swing: what was passed during the wind-up is not hit.
  const auto active_part = [&](const Path& path) {
    return striking.age == Tick{} ? Path{path.to, path.to} : path;
  };
  const Path path = active_part({striking.caster.pose_before, striking.caster.pose});
  const Body ending = carried(hitbox.body, path.to);
  scene.find_passing(ending.at, bounding_radius(ending.shape) + center_travel(hitbox.body, path),
                     found);

  std::optional<Graze> graze;
  for (const std::uint32_t bits : found) {
    const Handle handle(bits);
    if (!scene.is_live_hurtbox(handle) || scene.id_of(handle).entity == striking.caster.id)
      continue;
    const Collider& hurtbox = scene.collider(handle);
    if ((hurtbox.layers & hitbox.touches & striking.strike.targets.layers) == 0) continue;

    const bool held = judge(ending, scene.body(handle)).hit;
    const Path victim_path = active_part(scene.stances()[handle.slot()].path);
    if (!held && !touch_on_the_way(hitbox.body, path, hurtbox.body, victim_path)) continue;
    if (graze && graze->first.slot != handle.slot()) visit(*std::exchange(graze, std::nullopt));
    if (!graze) graze = Graze{{handle.slot(), handle.index()}};
    graze->held |= held;
  }
  if (graze) visit(*graze);
}

}  // namespace

void gather_swing(const Swing& swing, const Striking& striking, const Scene& scene,
                  const Step& step, Column<std::uint32_t>& scratch, std::vector<Blow>& blows) {
  const Entity& caster = striking.caster;
  const std::vector<Collider>& colliders = step.game[caster.archetype].colliders;
  for (std::uint32_t i = 0; i < colliders.size(); ++i) {
    const bool on = (caster.colliders_on >> i & 1U) != 0;
    if (!on || std::ranges::find(swing.hitboxes, colliders[i].name) == swing.hitboxes.end())
      continue;
    sweep(colliders[i], striking, scene, scratch, [&](const Graze& graze) {
      const Entity& victim = step.entities()[graze.first.slot];
      if (affects(striking.strike.targets, caster, victim) &&
          note_touch(swing, striking, i, victim.id, graze.held, step.now())) {
        blows.push_back(striking.blow_on(graze.first));
      }
    });
  }
}

}  // namespace riposte
