#include "combat/strikes.hpp"

#include "combat/evidence.hpp"
#include "combat/projectiles.hpp"
#include "combat/swings.hpp"
#include "combat/zones.hpp"
#include "common/match.hpp"

namespace riposte {
namespace {

/// The aimed unit, or else the caster. An echo can lack its unit.
EntityId subject_of(const Casting& casting, const Strike& strike, const Game& game) {
  return strike.at_caster || game[casting.skill()].aim != Aim::unit ? casting.source.cast.caster
                                                                    : casting.target;
}

/// Where the caster stands, or else where it aimed before it left.
Position origin_of(const Casting& casting, const Step& step) {
  const Entity* caster = step.state.roster.find(casting.source.cast.caster);
  return caster != nullptr ? caster->pose.at : casting.aim.at;
}

/// Its first hurtbox that the strike can hit.
std::optional<Candidate> reach(const Entity* subject, const Striking& striking,
                               const Gathering& gathering) {
  if (subject == nullptr) return std::nullopt;
  const Slot slot = gathering.step.state.roster.slot_of(*subject);
  for (std::uint32_t i = 0; i < gathering.step.game[subject->archetype].colliders.size(); ++i) {
    if (gathering.victim({slot, i}, striking) != nullptr) return Candidate{slot, i};
  }
  return std::nullopt;
}

void gather_direct(const Casting& casting, const Striking& striking, Gathering& gathering) {
  const Entity* subject = gathering.step.living(
      subject_of(casting, striking.strike, gathering.step.game), casting.source);
  const auto victim = reach(subject, striking, gathering);
  if (!victim) return;
  const Position from = origin_of(casting, gathering.step);
  const Clerk clerk(striking, gathering);
  gathering.memory.blows.push_back(striking.blow_on(
      *victim, BlowKind::close, from,
      length(offset(from, gathering.pose_of(*subject, striking).value_or(subject->pose).at))));
  if (clerk) clerk.note(from, {});
}

void gather_chain(const Chain& chain, const Casting& casting, const Striking& striking,
                  Gathering& gathering) {
  std::vector<Blow>& blows = gathering.memory.blows;
  const std::size_t first = blows.size();
  const std::size_t most = std::min(striking.most(), index_of(striking.numbers(chain.jumps)) + 1);
  Position from = origin_of(casting, gathering.step);
  double factor = 1;
  double distance = 0;
  Area around;
  for (auto next =
           reach(gathering.step.living(casting.target, casting.source), striking, gathering);
       next && blows.size() - first < most;) {
    const Entity& link = gathering.step.entities()[next->slot];
    const Position at = middle_of(
        body_of(link, gathering.pose_of(link, striking).value_or(link.pose), gathering.step.game));
    distance += length(offset(from, at));
    const Clerk clerk(striking, gathering);
    blows.push_back(striking.blow_on(*next, BlowKind::distant, std::exchange(from, at), distance));
    blows.back().scale *=
        std::exchange(factor, std::min(factor * striking.numbers(chain.factor), max_number));

    if (clerk)
      clerk.note(blows.back().from, std::vector<Area>(blows.size() > first + 1 ? 1 : 0, around));

    around = {Circle{striking.numbers(chain.range)}, at};
    gathering.find_in(PlacedArea(around), striking);
    std::erase_if(gathering.memory.candidates, [&](const Candidate& candidate) {
      return std::ranges::count(std::span(blows).subspan(first), candidate.slot, &Blow::victim) > 0;
    });
    gathering.keep_nearest(1);
    next = gathering.memory.candidates.empty() ? std::nullopt
                                               : std::optional(gathering.memory.candidates.front());
  }
}

void gather_zone(const Zone& zone, const Casting& casting, const Striking& striking,
                 Gathering& gathering) {
  // The direction is fixed when the cast starts. The place follows the caster or the unit.
  Pose aim = casting.aim;
  const bool at_point =
      gathering.step.game[casting.skill()].aim == Aim::point && !striking.strike.at_caster;
  const EntityId subject = subject_of(casting, striking.strike, gathering.step.game);
  if (!at_point) {
    // An echo still strikes where its caster or its unit has died.
    const Entity* entity = gathering.step.state.roster.find(subject);
    if (casting.source.depth == 0 && gathering.step.living(subject, casting.source) == nullptr)
      return;
    if (entity != nullptr && entity->born <= casting.source.began)
      aim.at = gathering.pose_of(*entity, striking).value_or(entity->pose).at;
  }
  open_zone(zone, aim, zone.follows && !at_point ? subject : EntityId::none, striking, gathering);
}

}  // namespace

void gather_cast(Casting& casting, Gathering& gathering) {
  const Step& step = gathering.step;
  for (std::uint32_t i = 0; i < casting.timing.beats.size(); ++i) {
    const auto age = casting.timing.beats[i].age(step.now());
    if (!age || step.game[casting.skill()].strikes[i].claimed) continue;
    const Striking striking = gathering.striking(casting.source, i, casting.lag);
    match(
        striking.strike.delivery, [&](Direct) { gather_direct(casting, striking, gathering); },
        [&](const Zone& zone) { gather_zone(zone, casting, striking, gathering); },
        [&](const Swing& swing) { gather_swing(swing, *age, casting, striking, gathering); },
        [&](const Projectile& projectile) {
          launch(projectile, casting, striking, gathering.step);
        },
        [&](const Chain& chain) { gather_chain(chain, casting, striking, gathering); },
        [&](const Dash& dash) { gather_dash(dash, *age, casting, striking, gathering); });
  }
}

void gather_strikes(Gathering& gathering) {
  for (Entity& caster : gathering.step.entities()) {
    if (caster.casting) gather_cast(caster.casting, gathering);
  }
  for (Casting& echo : gathering.step.state.echoes) gather_cast(echo, gathering);
}

}  // namespace riposte
