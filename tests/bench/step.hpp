// The whole of `World::step`, on the scenes of the collision benchmarks.
#pragma once

namespace riposte::bench {

/// Registers `step/SCENE/BODIES`.
void register_step();

}  // namespace riposte::bench
