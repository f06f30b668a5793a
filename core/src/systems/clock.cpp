#include "systems/clock.hpp"

#include "systems/ai/threat.hpp"
#include "systems/casts/casts.hpp"
#include "systems/casts/channels.hpp"
#include "systems/casts/kit.hpp"
#include "systems/commands/relations.hpp"
#include "systems/scripts/hooks.hpp"
#include "systems/spawns/life.hpp"
#include "systems/statuses/statuses.hpp"

namespace riposte {

void begin_tick(Step& step) {
  step.state.tick += Tick{1};
  step.state.random.next();  // Draws this tick's lots.
  step.state.assists.begin_tick(step.now());
  std::ranges::copy(step.entities.pose.all(), step.entities.pose_before.all().begin());
  apply_hit_stop(step);
  end_finished_casts(step);
  if (step.scripts != nullptr) notify_of_time(step);
  respawn_due(step);
}

void end_tick(Step& step) {
  spread_healing_threat(step);
  end_settled_fights(step);
  for (const Slot slot : step.lists().with_resources) {
    if (const Entity& entity = step.entities[slot]; entity.alive())
      regenerate(entity, step.entities);
  }
  std::erase_if(step.state.triggered_casts, [&](const CastState& triggered) {
    return triggered.timing.recovers <= step.now() + Tick{1};
  });
  step.state.reveals.end_tick(step.now());
  forget_departed(step);
  forget_records(step);
}

}  // namespace riposte
