// The whole of `World::step`, on the scenes of the collision benchmarks and in a battle.
#pragma once

namespace riposte::bench {

/// Registers `step/SCENE/BODIES`, and for 10,000 bodies `journaled/…` and `checkpoint/…` too.
void register_step();

}  // namespace riposte::bench
