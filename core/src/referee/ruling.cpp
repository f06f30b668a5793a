#include "referee/ruling.hpp"

#include <algorithm>

#include "base/flaws.hpp"
#include "geometry/body.hpp"
#include "rules/numbers.hpp"

namespace riposte::referee {
namespace {

constexpr std::size_t max_cooldowns = 1024;

std::vector<Flaw> flaws_of(const Question& question) {
  Flaws flaws;
  flaws.add("area", check(question.area));
  flaws.require(question.targets.size() <= max_targets, "targets", "must be at most 4,096");
  flaws.require(Length{} <= question.tolerance && question.tolerance <= max_reach, "tolerance",
                "must be 0 to 10 km");
  const Checks& checks = question.checks;
  const auto usable = [](Duration time) { return Duration{} <= time && time <= max_duration; };
  flaws.require(usable(checks.cooldown.value_or(Cooldown{}).duration), "checks.cooldown",
                "must be 0 to 365 days");
  flaws.require(usable(checks.max_rewind.value_or(Duration{})), "checks.max_rewind",
                "must be 0 to 365 days");
  flaws.require(checks.range.value_or(Length{}) >= Length{}, "checks.range",
                "must not be negative");
  const bool needs_caster =
      question.from_caster || checks.range || checks.cooldown || checks.enemies_only;
  flaws.require(question.caster || !needs_caster, "caster",
                "is needed by from_caster, and by the checks of range, cooldown and enemies");
  const auto [x, y, z] = question.area.at;
  flaws.require(!question.from_caster ||
                    (std::min({x, y, z}) >= -max_reach && std::max({x, y, z}) <= max_reach),
                "area.at", "must lie within 10 km of the caster");
  return flaws.take();
}

class Judgement {
 public:
  Judgement(const Question& question, Window window, const Terrain& terrain,
            TrackIndex& track_index)
      : question_(question),
        checks_(question.checks),
        window_(window),
        terrain_(terrain),
        track_index_(track_index),
        time_(question.time.value_or(window.now)),
        area_(question.area) {}

  tl::expected<Ruling, Flaw> run() {
    if (time_ > window_.now) return Ruling{Decision::cannot_judge, Reason::in_future};
    if (checks_.max_rewind && time_ < window_.now - *checks_.max_rewind)
      return Ruling{Decision::miss, Reason::rewind};
    if (time_ < window_.oldest) return Ruling{Decision::cannot_judge, Reason::too_old};
    if (question_.from_caster || checks_.range || checks_.cooldown || checks_.enemies_only) {
      if (auto refusal = hear_caster()) return *refusal;
    }
    return hear_targets();
  }

 private:
  /// Empty if the cast stands.
  std::optional<tl::expected<Ruling, Flaw>> hear_caster() {
    const Time time = question_.caster_time.value_or(window_.now);
    if (time > window_.now) return Ruling{Decision::cannot_judge, Reason::in_future};
    if (time < window_.oldest) return Ruling{Decision::cannot_judge, Reason::too_old};
    Track* caster = track_index_.find(question_.caster.value_or(0));
    const std::optional<Seen> seen = caster != nullptr ? caster->at(time) : std::nullopt;
    if (!seen || seen->removed) return Ruling{Decision::cannot_judge, Reason::unknown_caster};
    team_ = caster->team;

    if (question_.from_caster) area_ = carried(std::move(area_), {seen->body.at, seen->body.yaw});
    if (checks_.range &&
        length(offset(seen->body.at, area_.at)) > real(*checks_.range) + touching_gap)
      return Ruling{Decision::miss, Reason::out_of_range};
    if (!checks_.cooldown) return std::nullopt;

    std::erase_if(caster->cooldowns,
                  [&](const auto& ready) { return ready.second <= window_.oldest; });
    const auto known = std::ranges::find(caster->cooldowns, checks_.cooldown->key,
                                         [](const auto& ready) { return ready.first; });
    if (known != caster->cooldowns.end()) {
      if (time < known->second) return Ruling{Decision::miss, Reason::cooldown};
      caster->cooldowns.erase(known);
    }
    if (caster->cooldowns.size() >= max_cooldowns)
      return tl::unexpected(
          Flaw{"checks.cooldown", "is one too many: a caster has at most 1,024 running"});
    caster->cooldowns.emplace_back(checks_.cooldown->key, time + checks_.cooldown->duration);
    return std::nullopt;
  }

  Ruling hear_targets() {
    const PlacedArea area(area_);
    Ruling ruling;
    for (const Id id : question_.targets) ruling.targets.push_back(judge_named(id, area));
    if (question_.targets.empty()) {
      for (const Track* track :
           track_index_.find_near(area_, question_.tolerance, time_, window_.now)) {
        const std::optional<Seen> seen = track->at(time_);
        if (seen && track->id != question_.caster && touches(area, seen->body))
          ruling.targets.push_back(judge_seen(*track, *seen, area));
      }
      std::ranges::sort(ruling.targets, {}, &Target::id);
    }
    for (const Decision decision : {Decision::cannot_judge, Decision::hit}) {
      if (std::ranges::count(ruling.targets, decision, &Target::decision) > 0)
        ruling.decision = decision;
    }
    return ruling;
  }

  [[nodiscard]] bool touches(const PlacedArea& area, const Body& body) const {
    const Verdict verdict = area.judge(body);
    return verdict.hit || distance_of(verdict) <= real(question_.tolerance);
  }

  Target judge_named(Id id, const PlacedArea& area) {
    const Track* track = track_index_.find(id);
    if (const auto seen = track != nullptr ? track->at(time_) : std::nullopt)
      return judge_seen(*track, *seen, area);
    if (track != nullptr && track->samples.front().time <= time_)
      return {id, Decision::miss, Reason::removed};
    return {id, Decision::cannot_judge, Reason::unknown_target};
  }

  [[nodiscard]] Target judge_seen(const Track& track, const Seen& seen,
                                  const PlacedArea& area) const {
    const Reason reason = excuse_of(track, seen);
    const bool hit = reason == Reason::none && touches(area, seen.body);
    return {track.id, hit ? Decision::hit : Decision::miss, reason, area.margin(seen.body),
            Pose{seen.body.at, seen.body.yaw}};
  }

  [[nodiscard]] Reason excuse_of(const Track& track, const Seen& seen) const {
    // Even if its id is in use again: a hit would be taken for one on the new body.
    if (seen.removed) return Reason::removed;
    if (checks_.no_teleport && seen.teleported) return Reason::teleported;
    if (checks_.enemies_only &&
        (track.id == question_.caster || (team_ != 0 && track.team == team_)))
      return Reason::ally;
    if (checks_.walls && terrain_.cuts(area_.at, middle_of(seen.body))) return Reason::shielded;
    return Reason::none;
  }

  const Question& question_;
  const Checks& checks_;
  Window window_;
  const Terrain& terrain_;
  TrackIndex& track_index_;
  Time time_;
  Area area_;
  std::uint32_t team_ = 0;
};

}  // namespace

tl::expected<Ruling, Flaw> rule_on(const Question& question, Window window, const Terrain& terrain,
                                   TrackIndex& track_index) {
  if (const std::vector<Flaw> flaws = flaws_of(question); !flaws.empty())
    return tl::unexpected(flaws.front());
  return Judgement(question, window, terrain, track_index).run();
}

std::string_view name_of(Decision decision) {
  constexpr std::array<std::string_view, 3> names{"hit", "miss", "cannot_judge"};
  return index_of(decision) < names.size() ? names.at(index_of(decision)) : "unknown";
}

std::string_view name_of(Reason reason) {
  constexpr std::array<std::string_view, 12> names{
      "none",       "too_old", "in_future", "unknown_caster", "unknown_target", "removed",
      "teleported", "ally",    "shielded",  "out_of_range",   "cooldown",       "rewind"};
  return index_of(reason) < names.size() ? names.at(index_of(reason)) : "unknown";
}

}  // namespace riposte::referee
