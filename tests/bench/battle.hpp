// A battle with all that the collision scenes lack: statuses, projectiles, swings, solids, walls,
// NPCs and deaths.
#pragma once

#include "bench/step_scene.hpp"

namespace riposte::bench {

/// Two teams are mixed at one body to 25 m², among a wall for every ten. A third are knights, a
/// third mages and a third NPCs. Each player turns about once a second, and tries a rewound cast as
/// often.
std::unique_ptr<StepScene> make_battle(std::size_t bodies);

}  // namespace riposte::bench
