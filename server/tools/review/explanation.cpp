#include "tools/review/explanation.hpp"

#include <algorithm>

#include "game_file/id_names.hpp"
#include "text/text.hpp"
#include "tools/wording.hpp"

namespace riposte::review {
namespace {

/// How far on either side of its subject it looks for the rest of a cast.
constexpr std::int64_t seconds_around = 30;
constexpr std::int64_t seconds_of_poses = 3;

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

Cover cover_of(const Explanation& found) {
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
      : found_{subject}, cast_(*journal::cast_of(subject.event)), inquiry_{cast_.caster} {}

  tl::expected<Explanation, std::string> run(const OnItem& on_item) {
    const Recorded& subject = found_.subject;
    if (const auto header = journal::read_header(subject.room)) {
      if (const auto failure = replay_.take(*header)) return tl::unexpected(failure->what);
    }
    if (!replay_.game()) return tl::unexpected<std::string>("no header of that room can be read");
    found_.game = replay_.game();
    const Tick around(seconds_around * found_.game->tick_rate);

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
      if (difference && !found_.difference) found_.difference = difference;
      if (!replay_.game()) return tl::unexpected(difference.value_or(journal::Difference{}).what);
      if (patched) start_afresh();
      if (const auto* entry = std::get_if<journal::Entry>(&*item)) take(*entry);
    }
    found_.hashed = replay_.unhashed_ticks() == 0;
    pick_out_cast();
    found_.cover = cover_of(found_);
    return std::move(found_);
  }

 private:
  void start_afresh() {
    found_ = {found_.subject};
    found_.game = replay_.game();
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
        recorded_.push_back({found_.subject.room, sequence, results.tick, results.time, result});
        journal::list_entities(result, named);
      }
    });
    for (const EntityId entity : named) label(entity);
    if (entry.inputs && results.tick <= found_.subject.tick) {
      for (const Command& command : entry.inputs->commands) note_rewind(command);
    }
    if (entry.inputs && results.tick == found_.subject.tick) note_scene();
    if (const auto& world = replay_.world(); world && entry.inputs) {
      note_named_walls(results.tick, world->named_walls());
      note_poses(*world);
    }
  }

  [[nodiscard]] bool ran_for_subject(const ScriptTrace& trace) const {
    const auto* hit = std::get_if<Hit>(&found_.subject.event);
    if (cast_.skill != no_skill && trace.cast.skill == no_skill) return false;
    // One that belongs to the room, or to a status from nobody, has no caster.
    return trace.tick == found_.subject.tick &&
           (trace.entity == cast_.caster || trace.caster == cast_.caster ||
            (hit != nullptr && trace.entity == hit->victim));
  }

  void take(ScriptTrace trace, std::vector<EntityId>& named) {
    if (trace.cast != cast_ && !ran_for_subject(trace)) return;
    const Wording note_names(*found_.game, [&](EntityId entity) {
      named.push_back(entity);
      return std::string();
    });
    static_cast<void>(note_names(trace));
    found_.scripts.push_back(std::move(trace));
  }

  void note_poses(const World& world) {
    if (std::abs((world.tick() - found_.subject.tick).count) >
        seconds_of_poses * found_.game->tick_rate)
      return;
    world.list(views_);
    std::vector<std::pair<EntityId, Pose>>& poses = poses_[world.tick()];
    for (const EntityView& view : views_) poses.emplace_back(view.id, view.pose);
  }

  [[nodiscard]] std::optional<Pose> pose_at(EntityId entity, double tick) const {
    const auto on = [&](std::int64_t whole) -> std::optional<Pose> {
      const auto poses = poses_.find(Tick(whole));
      if (poses == poses_.end()) return std::nullopt;
      const auto known =
          std::ranges::lower_bound(poses->second, entity, {}, &std::pair<EntityId, Pose>::first);
      if (known == poses->second.end() || known->first != entity) return std::nullopt;
      return known->second;
    };
    const auto whole = static_cast<std::int64_t>(tick);
    const std::optional<Pose> from = on(whole);
    const auto fraction = static_cast<std::uint8_t>((tick - static_cast<double>(whole)) * 256);
    return from ? std::optional(between(*from, on(whole + 1).value_or(*from), fraction)) : from;
  }

  void note_claimed(const Evidence& strike) {
    const auto* started = found_.start ? std::get_if<CastStarted>(&found_.start->event) : nullptr;
    if (started == nullptr || !started->claimed || *started->claimed >= started->used ||
        strike.seen == Moment{strike.tick})
      return;
    const double cut = in_ticks(started->used) - in_ticks(*started->claimed);
    for (const Nearby& nearby : strike.nearby) {
      const auto granted = pose_at(nearby.entity, in_ticks(strike.seen));
      const auto claimed = pose_at(nearby.entity, in_ticks(strike.seen) - cut);
      if (!granted || !claimed) continue;
      Body body = nearby.seen;
      body.at = {body.at.x + claimed->at.x - granted->at.x,
                 body.at.y + claimed->at.y - granted->at.y,
                 body.at.z + claimed->at.z - granted->at.z};
      found_.claimed[nearby.entity] = body;
    }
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
    const bool rewinds = found_.rules_version != 1 && found_.game->rules != 1;
    const std::vector<Wall>& then = named_walls_at(rewinds ? seen : now);
    std::erase_if(found_.walls, [](const Wall& wall) { return !wall.name.empty(); });
    found_.walls.insert(found_.walls.end(), then.begin(), then.end());
    found_.changed_walls = changes_between(then, named_walls_at(now));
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
    if (view) text += " (" + printable(name_in(*found_.game, view->archetype)) + ")";
    if (view) found_.archetypes[entity] = view->archetype;
    if (view || !found_.labels.contains(entity)) found_.labels[entity] = text;
  }

  void note_rewind(const Command& command) {
    const auto* cast = std::get_if<Cast>(&command);
    if (cast != nullptr && CastId{cast->entity, cast->skill, cast->sequence} == cast_)
      found_.rewind = cast->rewind;
  }

  void note_scene() {
    found_.rules_version = replay_.header()->rules_version;
    found_.walls = found_.game->walls;
    const std::optional<World>& world = replay_.world();
    found_.replayed = world.has_value();

    const auto body_of = [&](EntityId entity) -> std::optional<Body> {
      const auto view = world ? world->find(entity) : std::nullopt;
      if (!view) return std::nullopt;
      const Body& body = (*found_.game)[view->archetype].colliders.front().body;
      const Pose pose = carried(Pose{body.at, body.yaw}, view->pose);
      return Body{body.shape, pose.at, pose.yaw};
    };
    found_.caster = body_of(cast_.caster);
    if (const std::string* player = replay_.room().player_of(cast_.caster)) found_.player = *player;
    if (const auto* judged = std::get_if<HitJudged>(&found_.subject.event))
      found_.target = body_of(judged->target);
  }

  /// Casts that no input asked for all have one id, and are told apart by their first ticks.
  [[nodiscard]] std::optional<Tick> find_beginning() const {
    const Recorded& subject = found_.subject;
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
    std::erase_if(found_.scripts, [&](const ScriptTrace& trace) {
      return !ran_for_subject(trace) && (trace.began != began || cast_.skill == no_skill);
    });
    const bool refused = std::holds_alternative<CastRefused>(found_.subject.event);
    bool current = false;  // No other cast of its id has begun since.
    bool belongs = false;
    for (const Recorded& result : recorded_) {
      const auto* hit = std::get_if<Hit>(&result.event);
      if (std::holds_alternative<CastStarted>(result.event)) {
        current = result.tick == began && !refused;
        if (current) found_.start = result;
        continue;
      }
      if (hit != nullptr && !hit->status && found_.replayed && !found_.difference) {
        belongs = std::ranges::any_of(evidence_, [&](const Evidence& found) {
          return found.tick == result.tick && has_hit(found, hit->victim);
        });
      } else if (!std::holds_alternative<Died>(result.event)) {
        belongs = current;
      }
      if (belongs || result.sequence == found_.subject.sequence) found_.outcomes.push_back(result);
    }

    pick_out_strikes();
  }

  void pick_out_strikes() {
    Tick seen = found_.subject.tick;
    Tick now = seen;
    // A hit is explained by its own tick, and a cast by all of its ticks.
    const bool one_tick = std::holds_alternative<Hit>(found_.subject.event) ||
                          std::holds_alternative<HitJudged>(found_.subject.event);
    for (Evidence& found : evidence_) {
      if (one_tick && found.strike && found.tick != found_.subject.tick) continue;
      // A moment between two ticks has the walls of the later.
      seen = found.seen.tick + Tick{found.seen.fraction == 0 ? 0 : 1};
      now = found.tick;
      note_claimed(found);
      const auto known = std::ranges::find(found_.strikes, found.strike, &Evidence::strike);
      if (known == found_.strikes.end()) {
        found_.strikes.push_back(std::move(found));
      } else {
        merge(std::move(found), *known);
      }
    }
    if (found_.replayed) set_walls(seen, now);
    if (const auto* hit = std::get_if<Hit>(&found_.subject.event)) {
      for (Evidence& strike : found_.strikes) {
        const auto victim = std::ranges::find(strike.nearby, hit->victim, &Nearby::entity);
        if (victim != strike.nearby.end()) std::rotate(strike.nearby.begin(), victim, victim + 1);
      }
    }
  }

  Explanation found_;
  CastId cast_;
  Inquiry inquiry_;
  journal::Replay replay_;
  std::vector<Evidence> evidence_;
  std::vector<Recorded> recorded_;
  std::map<Tick, std::vector<Wall>> named_walls_;  ///< From each tick on which they changed.
  std::map<Tick, std::vector<std::pair<EntityId, Pose>>> poses_;  ///< In order of id.
  std::vector<EntityView> views_;
};

}  // namespace

std::optional<Body> Explanation::victim_seen(EntityId victim) const {
  for (const Evidence& strike : strikes) {
    const auto nearby = std::ranges::find(strike.nearby, victim, &Nearby::entity);
    if (nearby != strike.nearby.end()) return nearby->seen;
  }
  return target;
}

std::vector<const Evidence*> strikes_shown(const Explanation& found) {
  const bool any_area = std::ranges::any_of(
      found.strikes, [](const Evidence& strike) { return strike.strike && !strike.areas.empty(); });
  std::vector<const Evidence*> shown;
  for (const Evidence& strike : found.strikes) {
    if (strike.strike || !any_area) shown.push_back(&strike);
  }
  return shown;
}

Length ceiling_of(const Explanation& found) {
  Length highest = found.caster ? found.caster->at.y : -max_coordinate;
  for (const Evidence* strike : strikes_shown(found)) {
    for (const Nearby& nearby : strike->nearby) highest = std::max(highest, nearby.seen.at.y);
  }
  return highest + 2_m;
}

tl::expected<Explanation, std::string> explain_cast(const Recorded& subject,
                                                    const OnItem& on_item) {
  return Investigation(subject).run(on_item);
}

}  // namespace riposte::review
