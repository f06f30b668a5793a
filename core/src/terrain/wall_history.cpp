#include "terrain/wall_history.hpp"

#include <set>

namespace riposte {

Wall wall_named(const std::string& name, std::span<const Wall> walls) {
  const auto known = std::ranges::find(walls, name, &Wall::name);
  return known != walls.end() ? *known : Wall{.name = name};
}

const Terrain& PastTerrains::at(std::int64_t time, const Terrain& present,
                                std::span<const WallChange> changes) {
  const std::span later(std::ranges::upper_bound(changes, time, {}, &WallChange::time),
                        changes.end());
  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): its owner outlives this
  if (later.empty()) return present;
  const auto [made, is_new] = made_.try_emplace(later.size(), present);
  if (!is_new) return made->second;
  NamedWallIndex& walls = made->second.named_walls();
  std::set<std::string_view> undone;
  for (const WallChange& change : later) {
    if (undone.insert(change.before.name).second) walls.change(change.before);
  }
  walls.finish_changes();
  return made->second;
}

}  // namespace riposte
