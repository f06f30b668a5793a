// What the phases that find hits share. A pending hit is a hit that is gathered but not yet
// applied.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "riposte/evidence.hpp"
#include "state/history.hpp"
#include "systems/step.hpp"

namespace riposte {

enum class HitKind : std::uint8_t {
  close,    ///< A parry staggers its caster.
  distant,  ///< From a projectile, or from an area that waited.
  pulse,    ///< From a status or a command.
  recoil,   ///< Back on a caster, from one of its own pending hits.
};

/// Those of a victim's defences that may count, if it still has them.
struct Defences {
  bool guard = true;
  bool invulnerability = true;
};

struct PendingHit {
  Slot victim = 0;
  std::uint32_t hurtbox = 0;
  Source source;
  std::span<const Effect> effects;
  HitKind kind{};
  bool guardable = false;
  Position from;     ///< What the victim guards against, and is pushed from.
  double scale = 1;  ///< Of damage and healing.
  std::optional<StatusId> status;
  Defences seen;
  std::optional<Position> center;  ///< To which it pulls, if not to its caster.
};

/// At the victim, facing away from where a pending hit came from.
inline Pose facing_away(Pose victim, Position from) {
  return {victim.at, bearing_or(victim.yaw + half_turn, from, victim.at)};
}

/// Where a pending hit comes in its round.
struct HitOrder {
  Slot victim = 0;
  double lightness = 0;
  double squared_distance = 0;
  std::uint64_t lot = 0;
  std::uint32_t pending = 0;
  auto operator<=>(const HitOrder&) const = default;
};

/// A hit or a kill, to which its doer's statuses react when the round is over.
struct Proc {
  Slot doer = 0;
  Occasion occasion{};
  Source cause;
  Pose at;  ///< The victim's.
  Position from;
  EntityId victim{};
};

/// A hurtbox that a strike could hit.
struct Candidate {
  Slot slot = 0;
  std::uint32_t hurtbox = 0;
  double distance = 0;  ///< Or anything else by which the nearest comes first.
  bool held = false;    ///< A sweep ended still touching it.
};

/// One strike of one source.
struct StrikeContext {
  const Source& source;
  const Strike& strike;
  std::uint32_t index;
  Numbers numbers;
  RewindView then;  ///< At which it sees others.

  /// `distance` is what its falloff goes by.
  [[nodiscard]] PendingHit hit_on(const Candidate& victim, HitKind kind, Position from,
                                  double distance) const;
  /// How many victims it may have.
  [[nodiscard]] std::size_t most() const {
    return strike.targets.max_targets ? index_of(numbers(*strike.targets.max_targets)) : SIZE_MAX;
  }
};

struct HitCollector {
  /// Kept from one step to the next only for its capacity.
  struct Memory {
    Column<std::uint32_t> found;
    std::vector<Candidate> candidates;
    std::vector<PendingHit> hits;
    std::vector<PendingHit> applying;
    std::vector<Proc> procs;
    std::vector<HitOrder> order;
    std::vector<HitOrder> unordered;
    std::vector<std::uint32_t> ends;
  };

  Step& step;
  Memory& memory;
  Inquiry* inquiry;  ///< Null if nobody asks for evidence.

  [[nodiscard]] StrikeContext context(const Source& source, std::uint32_t index,
                                      std::int64_t lag = 0) const {
    return {source, step.game[source.cast.skill].strikes[index], index, step.numbers(source),
            step.history.at(moment_before(step.now(), lag))};
  }
  [[nodiscard]] RewindView present() const { return step.history.at({step.now()}); }
  /// Breaks ties between entities, differently on each tick.
  [[nodiscard]] std::uint64_t lot_of(EntityId id) const {
    return scramble(step.state.random.state ^ static_cast<std::uint64_t>(id));
  }

  /// Its owner, if the strike can hit this hurtbox.
  [[nodiscard]] const Entity* victim(ColliderHandle handle, const StrikeContext& context) const;
  /// Where the strike sees an entity. Empty if it has been placed since.
  [[nodiscard]] std::optional<Pose> pose_of(const Entity& entity,
                                            const StrikeContext& context) const;
  /// Whether a wall keeps the strike from a body.
  [[nodiscard]] bool shielded(const Body& body, Position origin,
                              const StrikeContext& context) const;
  /// Adds to the candidates, or replaces the last if that is a lesser hurtbox of the same entity.
  void consider(ColliderHandle handle, const HistoryFrame& frame, double distance,
                bool held = false);

  /// Leaves in the candidates one hurtbox for each entity that the strike hits in that area.
  void find_in(const PlacedArea& area, const StrikeContext& context);
  /// Orders the candidates nearest first, and keeps no more than that many.
  void keep_nearest(std::size_t most);

 private:
  /// A caster sees itself in the present.
  [[nodiscard]] RewindView then_for(Slot slot, const StrikeContext& context) const {
    return step.entities()[slot].id == context.source.cast.caster ? present() : context.then;
  }
  void add_found(const PlacedArea& area, const RewindView& then, bool casters_own,
                 const StrikeContext& context);
};

}  // namespace riposte
