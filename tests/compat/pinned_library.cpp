// Release 1's program as it was written, but with each of its worlds under release 1's rules. Its
// areas pulse every 7.5 ticks for half points of damage, which later corrections round otherwise.
#include <riposte/referee.hpp>
#include <riposte/world.hpp>

struct PinnedWorld : riposte::World {
  PinnedWorld(World&& world) : World(std::move(world)) { set_rules_version(1); }
  explicit PinnedWorld(const riposte::Checkpoint& saved) : PinnedWorld(World(saved)) {}
};

#define World PinnedWorld
#include "../data/release-1/programs/library.cpp"
