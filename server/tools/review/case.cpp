#include "tools/review/case.hpp"

#include <algorithm>

#include "game_file/id_names.hpp"
#include "text/text.hpp"
#include "tools/wording.hpp"

namespace riposte::review {
namespace {

/// How far on either side of its subject it looks for the rest of a cast.
constexpr std::int64_t seconds_around = 30;

/// Keeps for each entity the tick on which it was hit, or else came nearest.
void merge(Evidence later, Evidence& into) {
  for (const Nearby& nearby : later.nearby) {
    const auto known = std::ranges::find(into.nearby, nearby.entity, &Nearby::entity);
    if (known == into.nearby.end()) {
      into.nearby.push_back(nearby);
    } else if (known->finding != Finding::hit &&
               (nearby.finding == Finding::hit || nearby.margin > known->margin)) {
      *known = nearby;
    }
  }
  std::ranges::sort(into.nearby, {}, [](const Nearby& nearby) {
    return std::tuple(nearby.finding != Finding::hit, -nearby.margin, nearby.entity);
  });
  for (Area& area : later.areas) into.areas.push_back(std::move(area));
}

Cover cover_of(const Case& found) {
  const auto ground = [&](std::span<const Wall> walls, std::shared_ptr<const Map> map = {}) {
    return Ground(found.game->bounds, walls, found.game->tick_rate, {}, std::move(map));
  };
  std::vector<Wall> endless;
  std::vector<Wall> from_above;
  for (const Wall& wall : found.walls) {
    from_above.push_back({wall.points, wall.thickness});
    if (wall.base == Wall{}.base && wall.top == Wall{}.top) endless.push_back(wall);
  }
  return {ground(found.walls), ground(endless), ground(from_above), ground({}, found.game->map)};
}

std::vector<ChangedWall> changes_between(std::span<const Wall> then, std::span<const Wall> now) {
  std::vector<ChangedWall> changes;
  for (const Wall& wall : then) {
    const auto later = std::ranges::find(now, wall.name, &Wall::name);
    if (later == now.end() || *later != wall)
      changes.push_back({wall.name, true, later != now.end()});
  }
  for (const Wall& wall : now) {
    if (std::ranges::find(then, wall.name, &Wall::name) == then.end())
      changes.push_back({wall.name, false, true});
  }
  return changes;
}

class Investigation {
 public:
  explicit Investigation(const Recorded& subject)
      : case_{subject}, cast_(*journal::cast_of(subject.event)), inquiry_{cast_.caster} {}

  tl::expected<Case, std::string> run(const OnItem& on_item) {
    const Recorded& subject = case_.subject;
    if (const auto header = journal::read_header(subject.room)) {
      if (const auto failure = replay_.take(*header)) return tl::unexpected(failure->what);
    }
    if (!replay_.game()) return tl::unexpected<std::string>("no header of that room can be read");
    case_.game = replay_.game();
    const Tick around(seconds_around * case_.game->tick_rate);

    journal::Reader reader(subject.room);
    reader.seek_checkpoint(subject.tick - around);
    for (auto item = reader.next(); item && reader.mark().tick <= subject.tick + around;
         item = reader.next()) {
      // Only the ticks under the subject's own game are looked at.
      const auto* header = std::get_if<journal::Header>(&*item);
      const bool patched = header != nullptr && header->game != replay_.header()->game;
      if (patched && reader.mark().sequence >= subject.sequence) break;
      on_item(*item);
      const auto difference = replay_.take(*item, &inquiry_);
      if (difference && !case_.difference) case_.difference = difference;
      if (!replay_.game()) return tl::unexpected(difference.value_or(journal::Difference{}).what);
      if (patched) start_afresh();
      if (const auto* entry = std::get_if<journal::Entry>(&*item)) take(*entry);
    }
    case_.hashed = replay_.unhashed_ticks() == 0;
    pick_out_cast();
    case_.cover = cover_of(case_);
    return std::move(case_);
  }

 private:
  void start_afresh() {
    case_ = {case_.subject};
    case_.game = replay_.game();
    evidence_.clear();
    recorded_.clear();
  }

  void take(const journal::Entry& entry) {
    const journal::Results& results = entry.results;
    std::erase_if(inquiry_.evidence, [&](const Evidence& found) { return found.cast != cast_; });
    std::vector<EntityId> named;
    for (Evidence& found : std::exchange(inquiry_.evidence, {})) {
      for (const Nearby& nearby : found.nearby) named.push_back(nearby.entity);
      evidence_.push_back(std::move(found));
    }
    for (ScriptTrace& trace : std::exchange(inquiry_.scripts, {})) take(std::move(trace), named);
    results.for_each([&](std::uint64_t sequence, const auto& result) {
      if constexpr (std::is_same_v<decltype(result), const Event&>) {
        if (!concerns_cast(result)) return;
        recorded_.push_back({case_.subject.room, sequence, results.tick, results.time, result});
        journal::list_entities(result, named);
      }
    });
    for (const EntityId entity : named) label(entity);
    if (entry.inputs && results.tick <= case_.subject.tick) {
      for (const Command& command : entry.inputs->commands) note_rewind(command);
    }
    if (entry.inputs && results.tick == case_.subject.tick) note_scene();
    if (const auto& world = replay_.world(); world && entry.inputs)
      note_named_walls(results.tick, world->named_walls());
  }

  [[nodiscard]] bool ran_for_subject(const ScriptTrace& trace) const {
    const auto* hit = std::get_if<Hit>(&case_.subject.event);
    if (cast_.skill != no_skill && trace.cast.skill == no_skill) return false;
    // One that belongs to the room, or to a status from nobody, has no caster.
    return trace.tick == case_.subject.tick &&
           (trace.entity == cast_.caster || trace.caster == cast_.caster ||
            (hit != nullptr && trace.entity == hit->victim));
  }

  void take(ScriptTrace trace, std::vector<EntityId>& named) {
    if (trace.cast != cast_ && !ran_for_subject(trace)) return;
    const Wording note_names(*case_.game, [&](EntityId entity) {
      named.push_back(entity);
      return std::string();
    });
    static_cast<void>(note_names(trace));
    case_.scripts.push_back(std::move(trace));
  }

  void note_named_walls(Tick tick, std::span<const Wall> walls) {
    if (named_walls_.empty() || !std::ranges::equal(walls, named_walls_.rbegin()->second))
      named_walls_[tick].assign(walls.begin(), walls.end());
  }

  [[nodiscard]] const std::vector<Wall>& named_walls_at(Tick tick) const {
    const auto later = named_walls_.upper_bound(tick);
    return (later == named_walls_.begin() ? later : std::prev(later))->second;
  }

  void set_walls(Tick seen, Tick now) {
    // Under the first rules, walls had no history.
    const bool rewinds = case_.rules_version != 1 && case_.game->rules != 1;
    const std::vector<Wall>& then = named_walls_at(rewinds ? seen : now);
    std::erase_if(case_.walls, [](const Wall& wall) { return !wall.name.empty(); });
    case_.walls.insert(case_.walls.end(), then.begin(), then.end());
    case_.changed_walls = changes_between(then, named_walls_at(now));
  }

  [[nodiscard]] bool concerns_cast(const Event& event) const {
    if (const CastId* cast = journal::cast_of(event)) return *cast == cast_;
    const auto* died = std::get_if<Died>(&event);
    const Hit* hit = recorded_.empty() ? nullptr : std::get_if<Hit>(&recorded_.back().event);
    return died != nullptr && hit != nullptr && hit->victim == died->entity &&
           hit->health == Health{};
  }

  void label(EntityId entity) {
    const std::optional<World>& world = replay_.world();
    const auto view = world ? world->find(entity) : std::nullopt;
    std::string text = label_of(entity, replay_.room());
    if (view) text += " (" + printable(name_in(*case_.game, view->archetype)) + ")";
    if (view) case_.archetypes[entity] = view->archetype;
    if (view || !case_.labels.contains(entity)) case_.labels[entity] = text;
  }

  void note_rewind(const Command& command) {
    const auto* cast = std::get_if<Cast>(&command);
    if (cast != nullptr && CastId{cast->entity, cast->skill, cast->sequence} == cast_)
      case_.rewind = cast->rewind;
  }

  void note_scene() {
    case_.rules_version = replay_.header()->rules_version;
    case_.walls = case_.game->walls;
    const std::optional<World>& world = replay_.world();
    case_.replayed = world.has_value();

    if (const auto caster = world ? world->find(cast_.caster) : std::nullopt) {
      const Body& body = (*case_.game)[caster->archetype].colliders.front().body;
      const Pose pose = carried(Pose{body.at, body.yaw}, caster->pose);
      case_.caster = {body.shape, pose.at, pose.yaw};
    }
  }

  /// Casts that no input asked for all have one id, and are told apart by their first ticks.
  [[nodiscard]] std::optional<Tick> find_beginning() const {
    const Recorded& subject = case_.subject;
    if (std::holds_alternative<CastRefused>(subject.event)) return subject.tick;
    if (const auto* hit = std::get_if<Hit>(&subject.event)) {
      for (const Evidence& found : evidence_) {
        if (found.tick == subject.tick && has_hit(found, hit->victim)) return found.began;
      }
    }
    std::optional<Tick> began;
    for (const Recorded& result : recorded_) {
      if (result.sequence <= subject.sequence && std::holds_alternative<CastStarted>(result.event))
        began = result.tick;
    }
    return began;
  }

  static bool has_hit(const Evidence& found, EntityId victim) {
    return std::ranges::any_of(found.nearby, [&](const Nearby& nearby) {
      return nearby.entity == victim && nearby.finding == Finding::hit;
    });
  }

  void pick_out_cast() {
    const std::optional<Tick> began = find_beginning();
    std::erase_if(evidence_, [&](const Evidence& found) { return found.began != began; });
    std::erase_if(case_.scripts, [&](const ScriptTrace& trace) {
      return !ran_for_subject(trace) && (trace.began != began || cast_.skill == no_skill);
    });
    const bool refused = std::holds_alternative<CastRefused>(case_.subject.event);
    bool current = false;  // No other cast of its id has begun since.
    bool belongs = false;
    for (const Recorded& result : recorded_) {
      const auto* hit = std::get_if<Hit>(&result.event);
      if (std::holds_alternative<CastStarted>(result.event)) {
        current = result.tick == began && !refused;
        if (current) case_.start = result;
        continue;
      }
      if (hit != nullptr && !hit->status && case_.replayed && !case_.difference) {
        belongs = std::ranges::any_of(evidence_, [&](const Evidence& found) {
          return found.tick == result.tick && has_hit(found, hit->victim);
        });
      } else if (!std::holds_alternative<Died>(result.event)) {
        belongs = current;
      }
      if (belongs || result.sequence == case_.subject.sequence) case_.outcomes.push_back(result);
    }

    pick_out_strikes();
  }

  void pick_out_strikes() {
    Tick seen = case_.subject.tick;
    Tick now = seen;
    // A hit is explained by its own tick, and a cast by all of its ticks.
    const bool one_tick = std::holds_alternative<Hit>(case_.subject.event) ||
                          std::holds_alternative<HitJudged>(case_.subject.event);
    for (Evidence& found : evidence_) {
      if (one_tick && found.strike && found.tick != case_.subject.tick) continue;
      // A moment between two ticks has the walls of the later.
      seen = found.seen.tick + Tick{found.seen.fraction == 0 ? 0 : 1};
      now = found.tick;
      const auto known = std::ranges::find(case_.strikes, found.strike, &Evidence::strike);
      if (known == case_.strikes.end()) {
        case_.strikes.push_back(std::move(found));
      } else {
        merge(std::move(found), *known);
      }
    }
    if (case_.replayed) set_walls(seen, now);
  }

  Case case_;
  CastId cast_;
  Inquiry inquiry_;
  journal::Replay replay_;
  std::vector<Evidence> evidence_;
  std::vector<Recorded> recorded_;
  std::map<Tick, std::vector<Wall>> named_walls_;  ///< From each tick on which they changed.
};

}  // namespace

std::vector<const Evidence*> strikes_shown(const Case& found) {
  const bool any_area = std::ranges::any_of(
      found.strikes, [](const Evidence& strike) { return strike.strike && !strike.areas.empty(); });
  std::vector<const Evidence*> shown;
  for (const Evidence& strike : found.strikes) {
    if (strike.strike || !any_area) shown.push_back(&strike);
  }
  return shown;
}

Length ceiling_of(const Case& found) {
  Length highest = found.caster ? found.caster->at.y : -max_coordinate;
  for (const Evidence* strike : strikes_shown(found)) {
    for (const Nearby& nearby : strike->nearby) highest = std::max(highest, nearby.seen.at.y);
  }
  return highest + 2_m;
}

tl::expected<Case, std::string> build_case(const Recorded& subject, const OnItem& on_item) {
  return Investigation(subject).run(on_item);
}

}  // namespace riposte::review
