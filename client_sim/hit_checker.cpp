#include "client_sim/hit_checker.hpp"

#include <algorithm>
#include <set>

#include "base/match.hpp"

namespace riposte::sim {
namespace {

using client::Session;

constexpr int seconds_remembered = 10;

Tick length_of(const client::SkillInfo& skill) {
  Tick length = skill.cast_length;
  for (const StrikeOutline& strike : skill.strikes)
    length = std::max(length, strike.windup + strike.active + Tick{1});
  return length;
}

}  // namespace

bool HitChecker::Seen::is_of(EntityId entity) const {
  return entity == victim || std::ranges::count(ties, entity) > 0;
}

void HitChecker::add(const Session& session, const client::CastOrder& order) {
  const client::SkillInfo& skill = session.game()[order.skill];
  if (std::ranges::none_of(skill.strikes, &StrikeOutline::foreseeable)) return;
  Pose aim = session.predicted();
  Angle pitch = order.pitch;
  if (const auto* point = std::get_if<Position>(&order.aim)) {
    pitch = elevation(aim.at, *point);
    aim = {*point, bearing(aim.at, *point)};
  }
  if (const auto* yaw = std::get_if<Angle>(&order.aim)) aim.yaw = *yaw;
  const Angle most = std::max(skill.max_pitch, Angle{});
  casts_.push_back({0, order, aim, std::clamp(pitch, -most, most)});
}

void HitChecker::prepare(const Session& session, client::Input& input) {
  if (input.cast) add(session, *input.cast);
  for (Watched& cast : casts_) {
    if (std::vector<EntityId> victims = look(session, cast, true); !victims.empty())
      input.hits = {cast.sequence, std::move(victims)};
  }
}

void HitChecker::watch(const Session& session, std::uint64_t sequence) {
  for (Watched& cast : casts_) {
    if (cast.sequence == 0) {
      // The stride has moved and turned the bot before its cast began.
      const client::CastOrder& order = cast.order;
      cast.sequence = sequence;
      if (const auto* point = std::get_if<Position>(&order.aim)) {
        cast.aim.yaw = bearing(session.predicted().at, *point);
      } else if (!std::holds_alternative<Angle>(order.aim)) {
        cast.aim.yaw = session.predicted().yaw;
      }
    }
    look(session, cast, false);
    cast.age += Tick{1};
  }
  own_before_ = session.predicted();
  shown_before_ = session.shown();
}

std::vector<EntityId> HitChecker::look(const Session& session, Watched& cast, bool claimed) const {
  const client::SkillInfo& skill = session.game()[cast.order.skill];
  if (skill.aim != Aim::point) cast.aim.at = session.predicted().at;
  std::vector<EntityId> fresh;
  for (std::size_t index = 0; index < skill.strikes.size(); ++index) {
    const StrikeOutline& strike = skill.strikes[index];
    const bool flies = kind_of(strike, skill) == StrikeKind::projectile;
    const Tick age = cast.age - strike.windup;
    if (!strike.foreseeable || strike.claimed != claimed || age < Tick{} ||
        age >= strike.active + Tick{flies ? 1 : 0})
      continue;
    const Pose aim = cast.launches.try_emplace(index, cast.aim).first->second;
    const ScreenStep screen{&session, own_before_, session.predicted(), shown_before_,
                            session.shown()};
    std::optional<double> last_rank;
    for (const auto [rank, victim] :
         enemies_touched({&skill, &strike, aim, cast.pitch, age, cast.hit}, screen)) {
      const auto is_known = [&](const Seen& seen) {
        return seen.strike == index && seen.victim == victim;
      };
      if (std::ranges::any_of(cast.seen, is_known)) continue;
      if (strike.max_targets == 0 ||
          std::ranges::count(cast.seen, index, &Seen::strike) < strike.max_targets) {
        cast.seen.push_back({victim, index, session.shown().tick, cast.age});
        fresh.push_back(victim);
        last_rank = rank;
      } else if (rank == last_rank) {
        cast.seen.back().ties.push_back(victim);
      }
    }
  }
  return fresh;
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
        if (Watched* cast =
                hit.status || hit.victim == session.id() ? nullptr : find(session, hit.cast))
          cast->hit.push_back(hit.victim != EntityId::none ? hit.victim
                                                           : unnamed_victim(session, *cast));
      },
      [&](const Died& died) { deaths_.emplace_back(tick, died.entity); }, [](const auto&) {});
}

void HitChecker::count(const Session& session, const Watched& cast, Tally& tally) const {
  const client::SkillInfo& skill = session.game()[cast.order.skill];
  for (const Seen& seen : cast.seen) {
    const StrikeOutline& strike = skill.strikes[seen.strike];
    const StrikeKind kind = kind_of(strike, skill);
    SeenHits& hits = tally.seen_by_kind.at(static_cast<std::size_t>(kind));
    // Only what came between the moment shown and the server's strike is an excuse.
    const Tick struck = cast.answered.value_or(Tick{}) + seen.age;
    const auto died = [&](const auto& death) {
      return death.second == seen.victim && seen.shown <= death.first && death.first < struck;
    };
    const EntityView* victim = session.find(seen.victim);
    if (std::ranges::any_of(cast.hit, [&](EntityId hit) { return seen.is_of(hit); })) {
      ++hits.confirmed;
    } else if (cast.interrupted &&
               *cast.interrupted < (kind == StrikeKind::projectile ? strike.windup : seen.age)) {
      ++hits.caster_interrupted;
    } else if (std::ranges::any_of(deaths_, died)) {
      ++hits.target_died;
    } else if (victim != nullptr && seen.shown < victim->placed && victim->placed <= struck) {
      ++hits.target_teleported;
    } else {
      ++hits.missed;
    }
  }
  if (!std::ranges::all_of(skill.strikes, &StrikeOutline::foreseeable)) return;
  SeenHits& hits =
      tally.seen_by_kind.at(static_cast<std::size_t>(kind_of(skill.strikes.front(), skill)));
  for (const EntityId victim : std::set(cast.hit.begin(), cast.hit.end())) {
    if (std::ranges::none_of(cast.seen, [&](const Seen& seen) { return seen.is_of(victim); }) &&
        session.stance_of(victim) == Stance::hostile)
      ++hits.unseen;
  }
}

void HitChecker::settle(const Session& session, Tally& tally) {
  while (!deaths_.empty() &&
         deaths_.front().first + Tick(std::int64_t{seconds_remembered} * session.game().tick_rate) <
             session.tick())
    deaths_.pop_front();
  std::erase_if(casts_, [&](const Watched& cast) {
    const client::SkillInfo& skill = session.game()[cast.order.skill];
    // A claim is answered only once it has reached the server.
    const Tick length = length_of(skill) + Tick(skill.claimed ? session.game().tick_rate / 2 : 0);
    if (!cast.answered || session.tick() < *cast.answered + length || cast.age < length)
      return false;
    count(session, cast, tally);
    return true;
  });
}

}  // namespace riposte::sim
