// Checks a stored world before it is stepped, since the phases trust their indexes.
#include <algorithm>

#include "combat/kit.hpp"
#include "rules/rewind.hpp"
#include "world/checkpoint.hpp"

namespace riposte {
namespace {

class Soundness {
 public:
  Soundness(const SavedWorld& world, const Game& game)
      : world_(world), state_(world.state), game_(game) {}

  [[nodiscard]] bool holds() const {
    return state_.tick >= Tick{} && state_.roster.is_sound() && all(state_.departed) &&
           all(state_.roster.slots()) && all(state_.echoes) && all(state_.zones) &&
           all(state_.flights) && all(state_.named_walls) &&
           std::ssize(world_.history) == history_depth(game_).count + 1 && all(world_.history) &&
           all(world_.contacts);
  }

 private:
  template <class List>
  [[nodiscard]] bool all(const List& list) const {
    return std::ranges::all_of(list, [&](const auto& item) { return fits(item); });
  }

  [[nodiscard]] bool fits(SkillId skill) const { return index_of(skill) < game_.skills.size(); }
  [[nodiscard]] bool fits(TeamId team) const { return index_of(team) <= game_.teams.size(); }
  [[nodiscard]] static bool fits(const Wall& wall) { return check(wall).empty(); }
  [[nodiscard]] bool fits(const Departed& gone) const {
    return gone.attributes.size() == game_.attributes.size();
  }

  [[nodiscard]] bool fits(const Source& source) const {
    const EntityId caster = source.cast.caster;
    return fits(source.team) &&
           (caster == EntityId::none || state_.roster.find(caster) != nullptr ||
            std::ranges::count(state_.departed, caster, &Departed::entity) > 0);
  }

  [[nodiscard]] static bool fits(const Beat& beat) {
    return beat.times == 1 || (beat.times > 1 && beat.interval > Tick{}) || beat.times == 0;
  }

  [[nodiscard]] bool fits_lag(std::int64_t lag) const {
    return 0 <= lag && lag <= std::min(history_depth(game_), state_.tick).count * parts_of_tick;
  }

  [[nodiscard]] bool fits(const Casting& casting) const {
    if (!casting && casting.source.cast.caster == EntityId::none) return true;
    const std::vector<Beat>& beats = casting.timing.beats;
    return fits(casting.skill()) && beats.size() <= game_[casting.skill()].strikes.size() &&
           all(beats) && fits_lag(casting.lag) &&
           (!casting || beats.empty() || fits(casting.source));
  }

  template <class Kind>
  [[nodiscard]] bool delivers(const Source& source, std::uint32_t strike) const {
    return fits(source) && fits(source.cast.skill) &&
           strike < game_[source.cast.skill].strikes.size() &&
           std::holds_alternative<Kind>(game_[source.cast.skill].strikes[strike].delivery);
  }
  [[nodiscard]] bool fits(const OpenZone& zone) const {
    return delivers<Zone>(zone.source, zone.strike) && fits(zone.beat);
  }
  [[nodiscard]] bool fits(const Flight& flight) const {
    return delivers<Projectile>(flight.source, flight.strike) && fits_lag(flight.lag) &&
           flight.speed > Speed{};
  }

  [[nodiscard]] bool fits(const Held& held) const {
    return index_of(held.status) < game_.statuses.size() && fits(held.source) &&
           held.stacks <= max_count &&
           held.reacts_from.size() == game_[held.status].reactions.size() &&
           held.amounts.size() == game_[held.status].modifiers.size();
  }

  [[nodiscard]] bool fits_kit(const Entity& entity) const {
    return std::ranges::all_of(entity.skills, [&](const Learnt& learnt) {
      return fits(learnt.skill) && can_learn(game_[entity.archetype], game_[learnt.skill]) &&
             (learnt.spent == 0 || (learnt.spent > 0 && learnt.period > Tick{}));
    });
  }

  [[nodiscard]] bool fits(const Entity& entity) const {
    if (entity.id == EntityId::none) return entity == Entity{};
    if (index_of(entity.archetype) >= game_.archetypes.size()) return false;
    const Archetype& archetype = game_[entity.archetype];
    const Casting& casting = entity.casting;
    return fits(entity.team) && in_world(entity.pose.at) && entity.speed <= max_speed &&
           entity.attributes.size() == game_.attributes.size() &&
           entity.base_attributes.size() == game_.attributes.size() &&
           entity.pools.size() == archetype.pools.size() && fits_kit(entity) &&
           all(entity.statuses) && fits(casting) &&
           (!casting || casting.paid.size() == game_[casting.skill()].costs.size()) &&
           (entity.pursuit.skill == no_skill ||
            std::ranges::count(entity.skills, entity.pursuit.skill, &Learnt::skill) > 0);
  }

  [[nodiscard]] bool fits(const Scene::Saved& scene) const {
    return scene.stances.size() <= state_.roster.slots().size() &&
           std::ranges::all_of(scene.stances, [&](const Stance& stance) {
             return index_of(stance.archetype) < game_.archetypes.size();
           });
  }

  [[nodiscard]] bool fits(PairKey contact) const {
    const Scene::Saved& latest =
        world_.history[index_of(state_.tick.count) % world_.history.size()];
    return std::ranges::all_of(
        std::array{Handle(lesser_of(contact)), Handle(greater_of(contact))},
        [&](Handle handle) { return handle.fixed() || handle.slot() < latest.stances.size(); });
  }

  const SavedWorld& world_;
  const State& state_;
  const Game& game_;
};

}  // namespace

bool is_sound(const SavedWorld& world, const Game& game) { return Soundness(world, game).holds(); }

}  // namespace riposte
