#include "client_sim/hit_checker.hpp"

#include <algorithm>

#include "base/match.hpp"

namespace riposte::sim {
namespace {

using client::Session;

constexpr int seconds_remembered = 10;

bool hits(const Area& area, const EntityView& entity, Pose shown, const Session& session) {
  const auto& colliders = session.game()[entity.archetype].colliders;
  for (std::size_t i = 0; i < colliders.size(); ++i) {
    if (colliders[i].role != Role::hurtbox || (entity.colliders_on >> i & 1U) == 0) continue;
    const Pose pose = carried({colliders[i].body.at, colliders[i].body.yaw}, shown);
    const Body body{colliders[i].body.shape, pose.at, pose.yaw};
    if (judge(area, body).hit && !session.ground().shields(area, body)) return true;
  }
  return false;
}

}  // namespace

void HitChecker::watch(const Session& session, const client::Input& input, std::uint64_t sequence) {
  if (input.cast && !session.game()[input.cast->skill].foreseen.empty()) {
    Pose aim = session.predicted();
    Angle pitch = input.cast->pitch;
    if (const auto* point = std::get_if<Position>(&input.cast->aim)) {
      pitch = elevation(aim.at, *point);
      aim = {*point, bearing(aim.at, *point)};
    }
    const Angle most = std::max(session.game()[input.cast->skill].max_pitch, Angle{});
    if (const auto* yaw = std::get_if<Angle>(&input.cast->aim)) aim.yaw = *yaw;
    casts_.push_back({sequence, *input.cast, aim, std::clamp(pitch, -most, most)});
  }
  for (Watched& cast : casts_) {
    const client::SkillInfo& skill = session.game()[cast.order.skill];
    if (skill.aim != Aim::point) cast.aim.at = session.predicted().at;
    for (const auto& [windup, area] : skill.foreseen) {
      if (windup == cast.age) look(session, skill.areas.at(area), cast);
    }
    cast.age += Tick{1};
  }
}

void HitChecker::look(const Session& session, const Area& area, Watched& cast) {
  const EntityView* self = session.find(session.id());
  const Pose pose = carried({area.at, area.yaw}, cast.aim);
  const Angle steepest = std::holds_alternative<Ray>(area.shape) ? 90_deg : 89_deg;
  const Angle pitch = std::clamp(area.pitch + cast.pitch, -steepest, steepest);
  const Area here{area.shape, pose.at, pose.yaw, area.height, pitch, area.test};
  for (const EntityView& entity : session.entities()) {
    const auto shown = session.pose_at(entity.id, session.shown());
    if (self != nullptr && entity.health > Health{} && shown &&
        hits(here, entity, *shown, session) && session.stance_of(entity.id) == Stance::hostile)
      cast.seen.push_back({entity.id, session.shown().tick, cast.age});
  }
}

HitChecker::Watched* HitChecker::find(const Session& session, const CastId& id) {
  const auto found = std::ranges::find(casts_, id.sequence, &Watched::sequence);
  return id.caster != session.id() || found == casts_.end() ? nullptr : &*found;
}

EntityId HitChecker::unnamed_victim(const Session& session, const Watched& cast) {
  const auto found = std::ranges::find_if(cast.seen, [&](const Seen& seen) {
    return session.find(seen.victim) == nullptr && std::ranges::count(cast.hit, seen.victim) == 0;
  });
  return found == cast.seen.end() ? EntityId::none : found->victim;
}

void HitChecker::observe(const Session& session, const Event& event, Tick tick) {
  match(
      event,
      [&](const CastStarted& started) {
        if (Watched* cast = find(session, started.cast)) cast->answered = tick;
      },
      [&](const CastRefused& refused) {
        Watched* cast = find(session, refused.cast);
        if (cast == nullptr) return;
        cast->answered = tick;
        using enum Refusal;
        if (std::ranges::count(std::array{dead, staggered, stunned, silenced}, refused.reason) > 0)
          cast->interrupted = Tick{-1};
      },
      [&](const CastInterrupted& stopped) {
        if (Watched* cast = find(session, stopped.cast))
          cast->interrupted = tick - cast->answered.value_or(Tick{});
      },
      [&](const Hit& hit) {
        if (Watched* cast = find(session, hit.cast))
          cast->hit.push_back(hit.victim != EntityId::none ? hit.victim
                                                           : unnamed_victim(session, *cast));
      },
      [&](const Died& died) { deaths_.emplace_back(tick, died.entity); }, [](const auto&) {});
}

void HitChecker::settle(const Session& session, SeenHits& tally) {
  while (!deaths_.empty() &&
         deaths_.front().first + Tick(std::int64_t{seconds_remembered} * session.game().tick_rate) <
             session.tick())
    deaths_.pop_front();
  std::erase_if(casts_, [&](const Watched& cast) {
    const Tick length = session.game()[cast.order.skill].cast_length;
    if (!cast.answered || session.tick() < *cast.answered + length || cast.age < length)
      return false;
    for (const Seen& seen : cast.seen) {
      const EntityView* victim = session.find(seen.victim);
      const auto died = [&](const auto& death) {
        return death.second == seen.victim && death.first >= seen.shown;
      };
      if (std::ranges::count(cast.hit, seen.victim) > 0) {
        ++tally.confirmed;
      } else if (cast.interrupted && *cast.interrupted < seen.windup) {
        ++tally.caster_interrupted;
      } else if (std::ranges::any_of(deaths_, died)) {
        ++tally.target_died;
      } else if (victim != nullptr && victim->placed > seen.shown) {
        ++tally.target_teleported;
      } else {
        ++tally.missed;
      }
    }
    return true;
  });
}

}  // namespace riposte::sim
