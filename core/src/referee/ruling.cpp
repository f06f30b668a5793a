#include "referee/ruling.hpp"

#include <algorithm>

#include "base/flaws.hpp"
#include "geometry/body.hpp"
#include "geometry/stride.hpp"
#include "referee/sweep.hpp"
#include "rules/numbers.hpp"

namespace riposte::referee {
namespace {

constexpr std::size_t max_cooldowns = 1024;

/// Of one body's parts against one question's area, in its sweep.
constexpr std::int64_t most_sweep_tests = 200'000;

void check_sweep(const Question& question, const AreaSweep& sweep, Flaws& flaws) {
  const Position to = sweep.to.value_or(question.area.at);
  flaws.require(in_world(to) && distance3(question.area.at, to) <= real(max_reach), "sweep.to",
                "must lie within 10 km of the area's origin");
  flaws.require(-3600_deg <= sweep.turn && sweep.turn <= 3600_deg, "sweep.turn",
                "must be within ten turns of 0");
  flaws.require(Duration{} <= sweep.duration && sweep.duration <= max_history, "sweep.duration",
                "must be 0 to 60s");
  const bool tilts_sanely = -half_turn <= sweep.tilt && sweep.tilt <= half_turn &&
                            std::abs((question.area.pitch + sweep.tilt).count) <= (90_deg).count;
  flaws.require(sweep.tilt == Angle{} || (is_spatial(question.area.shape) && tilts_sanely),
                "sweep.tilt",
                "only goes with a ray, and must leave its pitch from -90 to 90 degrees");
}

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
  if (question.sweep && flaws.none()) check_sweep(question, *question.sweep, flaws);
  return flaws.take();
}

class Judgement {
 public:
  Judgement(const Question& question, const RefereeView& view)
      : question_(question),
        checks_(question.checks),
        window_(view.window),
        view_(view),
        track_index_(view.track_index),
        corrections_(view.corrections),
        time_(question.time.value_or(view.window.now)),
        area_(question.area),
        sweep_(question.sweep) {}

  tl::expected<Ruling, Flaw> run() {
    if (time_ > window_.now - sweep_.value_or(AreaSweep{}).duration)
      return Ruling{Decision::cannot_judge, Reason::in_future};
    if (checks_.max_rewind && time_ < window_.now - *checks_.max_rewind)
      return Ruling{Decision::miss, Reason::rewind};
    if (sweep_ && checks_.walls && !list_wall_times(time_ + sweep_->duration))
      return Ruling{Decision::cannot_judge, Reason::too_costly};
    if (time_ < window_.oldest) return Ruling{Decision::cannot_judge, Reason::too_old};
    if (question_.from_caster || checks_.range || checks_.cooldown || checks_.enemies_only) {
      if (auto refusal = check_caster()) return *refusal;
    }
    return judge_targets();
  }

 private:
  /// Empty if the cast stands.
  std::optional<tl::expected<Ruling, Flaw>> check_caster() {
    const Time time = question_.caster_time.value_or(window_.now);
    if (time > window_.now) return Ruling{Decision::cannot_judge, Reason::in_future};
    if (time < window_.oldest) return Ruling{Decision::cannot_judge, Reason::too_old};
    Track* caster = track_index_.find(question_.caster.value_or(0));
    const std::optional<Seen> seen = caster != nullptr ? caster->at(time) : std::nullopt;
    if (!seen || seen->removed) return Ruling{Decision::cannot_judge, Reason::unknown_caster};
    team_ = caster->team;

    if (question_.from_caster) {
      const Pose frame{seen->body.at, seen->body.yaw};
      area_ = carried(std::move(area_), frame);
      if (sweep_ && sweep_->to) sweep_->to = carried(Pose{*sweep_->to}, frame).at;
    }
    const double range = range_from(seen->body, area_.at, corrections_);
    if (checks_.range && range > real(*checks_.range) + touching_gap)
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

  struct JudgedBody {
    Target target;
    bool touched = false;
    double along = 0;  ///< The distance along a ray to the contact.
  };

  Ruling judge_targets() {
    const PlacedArea area(area_);
    Ruling ruling;
    for (const Id id : question_.targets) ruling.targets.push_back(judge_named(id, area));
    if (question_.targets.empty()) list_touched(area, ruling.targets);
    track_index_.charge(index_of(most_sweep_tests - std::max<std::int64_t>(tests_left_, 0)));
    for (const Decision decision : {Decision::cannot_judge, Decision::hit}) {
      if (std::ranges::count(ruling.targets, decision, &Target::decision) > 0)
        ruling.decision = decision;
    }
    return ruling;
  }

  void list_touched(const PlacedArea& area, std::vector<Target>& targets) {
    const Area searched = sweep_ ? SweptArea(area_, *sweep_, time_).bounds() : area_;
    const auto found = track_index_.find_near(searched, question_.tolerance, time_, window_.now);
    std::vector<const Track*> swept;
    if (sweep_) swept = in_sweep_order(found, searched);
    std::vector<JudgedBody> touched;
    for (const Track* track : sweep_ ? std::span<const Track* const>(swept) : found) {
      const std::optional<Seen> seen = track->at(time_);
      if (!seen || track->id == question_.caster ||
          (!sweep_ && seen->parts.empty() && !touches(area, seen->body)))
        continue;
      if (JudgedBody judged = judge_seen(*track, *seen, area); judged.touched)
        touched.push_back(std::move(judged));
    }
    std::ranges::sort(touched, {}, [](const JudgedBody& one) {
      return std::tuple(one.target.when.value_or(max_time), one.along, one.target.id);
    });
    for (JudgedBody& judged : touched) targets.push_back(std::move(judged.target));
  }

  /// What an index finds differs between machines, and must not decide who gets a sweep's tests.
  [[nodiscard]] std::vector<const Track*> in_sweep_order(std::span<const Track* const> found,
                                                         const Area& bounds) const {
    const double range = real(std::get<Circle>(bounds.shape).radius) + real(question_.tolerance);
    const auto comes_near = [&](const Track* track) {
      const Sample* before = nullptr;
      return std::ranges::any_of(track->since(time_), [&](const Sample& sample) {
        const Sample& from = before != nullptr ? *before : sample;
        before = &sample;
        return distance(Segment{offset(bounds.at, from.pose.at), offset(bounds.at, sample.pose.at)},
                        Vec{}) <=
               range + std::max(bounding_radius(from.shape), bounding_radius(sample.shape));
      });
    };
    std::vector<const Track*> near;
    std::ranges::copy_if(found, std::back_inserter(near), comes_near);
    std::ranges::sort(near, {}, &Track::id);
    return near;
  }

  [[nodiscard]] bool touches(const PlacedArea& area, const Body& body) const {
    const Verdict verdict = area.judge(body);
    return verdict.hit || distance_of(verdict) <= real(question_.tolerance);
  }

  Target judge_named(Id id, const PlacedArea& area) {
    const Track* track = track_index_.find(id);
    if (const auto seen = track != nullptr ? track->at(time_) : std::nullopt)
      return judge_seen(*track, *seen, area).target;
    if (track != nullptr && track->samples.front().time <= time_)
      return {id, Decision::miss, Reason::removed};
    return {id, Decision::cannot_judge, Reason::unknown_target};
  }

  JudgedBody judge_seen(const Track& track, const Seen& seen, const PlacedArea& area) {
    const Reason excuse = exemption_of(track, seen);
    track_index_.charge(seen.parts.size());
    if (!sweep_) return judge_parts(track.id, seen, area, time_, excuse);
    const auto met =
        SweptArea(area_, *sweep_, time_).meet(track, seen, question_.tolerance, tests_left_);
    if (!met) return {{track.id, Decision::cannot_judge, Reason::too_costly}, true};
    JudgedBody judged = judge_parts(track.id, met->seen, PlacedArea(met->area), met->time, excuse);
    if (judged.touched) judged.target.when = met->time;
    return judged;
  }

  /// It goes by a part that is hit if there is one, and that needs no tolerance if there is one: a
  /// ray's first, or else the one that is deepest in.
  [[nodiscard]] JudgedBody judge_parts(Id id, const Seen& seen, const PlacedArea& area, Time time,
                                       Reason excuse) const {
    std::optional<JudgedBody> best;
    const auto rank = [](const JudgedBody& one) {
      return std::tuple(one.target.decision != Decision::hit, !one.touched,
                        one.target.margin.value_or(0) < 0, one.along,
                        -one.target.margin.value_or(0));
    };
    for_each_part(seen, [&](const std::string& name, const Body& body) {
      JudgedBody judged{
          {id, Decision::miss, excuse, area.margin(body), Pose{seen.body.at, seen.body.yaw}, name},
          touches(area, body)};
      if (excuse == Reason::none && is_shielded(area, body, time))
        judged.target.reason = Reason::shielded;
      if (judged.touched && judged.target.reason == Reason::none)
        judged.target.decision = Decision::hit;
      if (judged.touched && is_spatial(area_.shape)) {
        const RayContact contact = area.contact(body);
        judged.along = contact.distance;
        if (judged.target.decision == Decision::hit) judged.target.impact = contact.on_body;
      }
      if (!best || rank(judged) < rank(*best)) best = std::move(judged);
    });
    return std::move(best).value_or(JudgedBody{});
  }

  [[nodiscard]] bool is_shielded(const PlacedArea& area, const Body& body, Time time) const {
    if (!checks_.walls) return false;
    if (area.origin() != area_.at && is_stopped_on_the_way(area.origin(), time)) return true;
    const Terrain& terrain = view_.terrain_at(time);
    return corrections_.has(Correction::wall_tops_are_clear)
               ? terrain.shields(area, body)
               : terrain.cuts(area.origin(), middle_of(body));
  }

  /// Lists when walls change during the sweep. False if there are too many such times.
  bool list_wall_times(Time end) {
    constexpr std::size_t most_wall_times = 64;
    const auto first =
        std::ranges::upper_bound(view_.wall_changes, time_.count(), {}, &WallChange::time);
    for (const WallChange& change : std::span(first, view_.wall_changes.end())) {
      if (change.time > end.count() || wall_times_.size() > most_wall_times) break;
      if (wall_times_.empty() || wall_times_.back().count() != change.time)
        wall_times_.emplace_back(change.time);
    }
    return wall_times_.size() <= most_wall_times;
  }

  /// Whether a swept origin meets anything before it gets there, as the walls stand at each moment.
  [[nodiscard]] bool is_stopped_on_the_way(Position end, Time arrival) const {
    Position from = area_.at;
    Time since = time_;
    for (const Time change : wall_times_) {
      if (change >= arrival) break;
      const Position to =
          interpolate({area_.at}, {end}, (change - time_).count(), (arrival - time_).count()).at;
      if (view_.terrain_at(std::exchange(since, change)).first_wall(std::exchange(from, to), to, 0))
        return true;
    }
    return view_.terrain_at(since).first_wall(from, end, 0).has_value();
  }

  [[nodiscard]] Reason exemption_of(const Track& track, const Seen& seen) const {
    // Even if its id is in use again: a hit would be taken for one on the new body.
    if (seen.removed) return Reason::removed;
    if (checks_.no_teleport && seen.teleported) return Reason::teleported;
    if (checks_.enemies_only &&
        (track.id == question_.caster || (team_ != 0 && track.team == team_)))
      return Reason::ally;
    return Reason::none;
  }

  const Question& question_;
  const Checks& checks_;
  Window window_;
  const RefereeView& view_;
  TrackIndex& track_index_;
  Corrections corrections_;
  Time time_;
  Area area_;
  std::optional<AreaSweep> sweep_;
  std::int64_t tests_left_ = most_sweep_tests;
  std::uint32_t team_ = 0;
  std::vector<Time> wall_times_;  ///< When walls changed during its sweep.
};

}  // namespace

double range_from(const Body& caster, Position origin, const Corrections& corrections) {
  return corrections.has(Correction::ranges_count_height) ? distance_to_axis(origin, caster)
                                                          : length(offset(caster.at, origin));
}

tl::expected<Ruling, Flaw> rule_on(const Question& question, const RefereeView& view) {
  if (const std::vector<Flaw> flaws = flaws_of(question); !flaws.empty())
    return tl::unexpected(flaws.front());
  return Judgement(question, view).run();
}

std::string_view name_of(Decision decision) {
  constexpr std::array<std::string_view, 3> names{"hit", "miss", "cannot_judge"};
  return index_of(decision) < names.size() ? names.at(index_of(decision)) : "unknown";
}

std::string_view name_of(Reason reason) {
  constexpr std::array<std::string_view, 13> names{
      "none",     "too_old",    "in_future", "unknown_caster", "unknown_target",
      "removed",  "teleported", "ally",      "shielded",       "out_of_range",
      "cooldown", "rewind",     "too_costly"};
  return index_of(reason) < names.size() ? names.at(index_of(reason)) : "unknown";
}

}  // namespace riposte::referee
