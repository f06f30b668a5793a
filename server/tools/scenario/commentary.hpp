// What a scenario's timeline says beyond its events: who moved, and why a strike missed.
#pragma once

#include <map>
#include <set>
#include <span>

#include "riposte/world.hpp"
#include "tools/wording.hpp"

namespace riposte::scenario {

class Commentary {
 public:
  /// Borrows the wording.
  explicit Commentary(const Wording& say) : say_(say) {}

  /// Before each step. Gives the entity that was last told to cast.
  EntityId caster_to_follow(std::span<const Command> commands, Tick time);
  /// After it.
  std::vector<std::string> remarks_on(const World& world, std::span<const Evidence> evidence);
  /// As the wording has it, but that a cast which was told to stop is cancelled.
  [[nodiscard]] std::string words_for(const Event& event, Tick time) const;

 private:
  struct Whereabouts {
    Position at;
    bool moving = false;
  };

  void note_moves(const World& world, std::vector<std::string>& remarks);

  const Wording& say_;
  EntityId caster_{};
  std::set<std::pair<Tick, EntityId>> cancels_;
  std::map<EntityId, Whereabouts> whereabouts_;
  /// By strike, while it goes on: the nearest miss so far, or nothing once it has hit.
  std::map<std::pair<Tick, std::uint32_t>, std::optional<std::pair<double, std::string>>> strikes_;
  std::vector<EntityView> views_;
};

}  // namespace riposte::scenario
