#include "riposte/referee.hpp"

#include <algorithm>

#include "geometry/body.hpp"
#include "referee/ruling.hpp"
#include "riposte/world.hpp"
#include "rules/numbers.hpp"
#include "terrain/named_walls.hpp"
#include "terrain/wall_history.hpp"

namespace riposte::referee {

namespace {

/// All of the state but the tracks.
struct RefereeState {
  Options options;
  std::vector<Time> advances;  ///< Those within the history, and one more.
  Time forgotten{};            ///< When the tracks were last cut short.
  std::vector<Wall> walls;
  std::vector<WallChange> wall_changes;  ///< Within the history. Times are microseconds.
};

using Taken = tl::expected<std::optional<Ruling>, Flaw>;

/// Within the history, and within the quarter of it that can wait to be forgotten.
constexpr std::size_t max_samples = 16'384;

constexpr std::size_t max_wall_changes = 65'536;
constexpr std::size_t most_past_terrains = 64;

auto flaw(const char* field, const char* problem) { return tl::unexpected(Flaw{field, problem}); }

std::optional<Flaw> flaw_of(const Options& options) {
  const auto fits = [](Duration time) { return Duration{} <= time && time <= max_history; };
  if (!fits(options.history)) return Flaw{"history", "must be 0 to 60s"};
  if (!fits(options.move_interval.value_or(Duration{})))
    return Flaw{"move_interval", "must be 0 to 60s"};
  return std::nullopt;
}

std::optional<Flaw> flaw_of(const Sample& sample) {
  if (!in_world(sample.pose.at)) return Flaw{"at", "must lie within 1,000 km of the origin"};
  if (const auto flaws = check(Body{sample.shape}); !flaws.empty())
    return Flaw{"body." + flaws.front().field, flaws.front().problem};
  if (bounding_radius(sample.shape) > max_reach.count)
    return Flaw{"body", "must reach at most 10 km from its centre"};
  return std::nullopt;
}

std::optional<Flaw> flaw_of(std::span<const BodyPart> parts) {
  if (parts.size() > max_parts) return Flaw{"parts", "must be at most 32"};
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const std::string path = "parts." + std::to_string(i);
    const auto& [name, body] = parts[i];
    if (const auto flaws = check(body); !flaws.empty())
      return Flaw{path + "." + flaws.front().field, flaws.front().problem};
    if (name.size() > 64) return Flaw{path + ".name", "must be at most 64 bytes"};
    if (!name.empty() && std::ranges::count(parts.first(i), name, &BodyPart::name) > 0)
      return Flaw{path + ".name", "is that of an earlier part"};
    if (distance3({}, body.at) + bounding_radius(body.shape) >= real(max_reach))
      return Flaw{path, "must reach less than 10 km from the body's position"};
  }
  return std::nullopt;
}

void give_parts(Sample& sample, const std::vector<BodyPart>& parts) {
  Cylinder round;
  for (const auto& [name, body] : parts) {
    const auto out = static_cast<std::int32_t>(std::ceil(length(offset({}, body.at))));
    round = {std::max(round.radius, Length(out + bounding_radius(body.shape))),
             std::clamp(body.at.y + heights_of(body.shape).high, round.height, max_size)};
  }
  sample.shape = round;
  sample.parts = parts.empty() ? nullptr : std::make_shared<const std::vector<BodyPart>>(parts);
}

bool is_sound(const Track& track) {
  const auto fits = [](const Sample& sample) {
    return !flaw_of(sample) && sample.pose.yaw == normalized(sample.pose.yaw) &&
           Time{} <= sample.set_off && sample.set_off <= sample.time && sample.time <= max_time &&
           sample.time - sample.set_off <= max_history;
  };
  return !track.samples.empty() && std::ranges::all_of(track.samples, fits) &&
         std::ranges::is_sorted(track.samples, {}, &Sample::time);
}

bool is_sound(const RefereeState& state) {
  return !flaw_of(state.options) && Time{} <= state.forgotten && state.forgotten <= max_time &&
         std::ranges::all_of(state.advances,
                             [](Time time) { return Time{} <= time && time <= max_time; }) &&
         std::ranges::all_of(state.walls, [](const Wall& wall) { return check(wall).empty(); }) &&
         std::ranges::all_of(state.wall_changes, [](const WallChange& change) {
           return change.before.points.empty() || check(change.before).empty();
         });
}

}  // namespace

struct Referee::Parts {
  RefereeState state;
  TrackIndex track_index;
  std::shared_ptr<const Map> map;
  Corrections corrections{rules_version};
  std::optional<Terrain> terrain;  ///< Empty until the first question.
  PastTerrains past_terrains;

  [[nodiscard]] Window window() const {
    if (state.advances.empty()) return {Time{1}, Time{}};
    // Nothing is known of the time before the first advance.
    return {std::max(state.advances.back() - state.options.history, state.advances.front()),
            state.advances.back()};
  }

  Taken take(const Advance& advance) {
    if (advance.time < window().now)
      return flaw("time", "must not be before the room's time, or below 0");
    if (advance.time > max_time) return flaw("time", "is too large");
    std::vector<Time>& advances = state.advances;
    if (!advances.empty() && advance.time == advances.back()) return {};
    advances.push_back(advance.time);
    if (advance.time - state.forgotten <= Time(state.options.history) / 4) return {};
    state.forgotten = advance.time;
    const Time oldest = window().oldest;
    // The last advance before the history is where a move that ends at its start began.
    const auto kept = std::ranges::lower_bound(advances, oldest);
    if (kept != advances.begin()) advances.erase(advances.begin(), kept - 1);
    track_index.forget_before(oldest);
    std::erase_if(state.wall_changes,
                  [&](const WallChange& change) { return change.time <= oldest.count(); });
    return {};
  }

  [[nodiscard]] Time set_off_for(Time time) const {
    if (state.options.move_interval) return time - *state.options.move_interval;
    const auto next = std::ranges::lower_bound(state.advances, time);
    return next == state.advances.begin() ? time : std::max(next[-1], time - max_history);
  }

  Taken take(const Place& place) {
    if (state.advances.empty()) return flaw("time", "has never been given; give the batch one");
    const Track* known = track_index.find(place.id);
    const bool present = known != nullptr && known->present();
    if (!present && !place.at) return flaw("at", "is needed for a new body");
    if (!present && track_index.size() >= max_bodies)
      return flaw("id", "is one too many: a room has at most 1,000,000 bodies");
    if (known != nullptr && known->samples.size() >= max_samples)
      return flaw("id", "has changed more than 16,384 times within the history");

    const Time time = place.time.value_or(window().now);
    if (time < Time{} || time > window().now)
      return flaw("time", "must be from 0 to the room's time");
    if (known != nullptr && time < known->samples.back().time)
      return flaw("time", "must not be before that of the id's last change");
    const Sample last = present ? known->samples.back() : Sample{};
    Sample sample{time,
                  time,
                  {place.at.value_or(last.pose.at), normalized(place.yaw.value_or(last.pose.yaw))},
                  place.shape.value_or(last.shape),
                  Arrival::appeared};
    if (!place.shape) sample.parts = last.parts;
    if (!place.parts.empty()) {
      if (place.shape) return flaw("parts", "stand in place of a body; give one or the other");
      if (const auto found = flaw_of(place.parts)) return tl::unexpected(*found);
      give_parts(sample, place.parts);
    }
    if (const auto found = flaw_of(sample)) return tl::unexpected(*found);
    if (present) sample.arrival = place.teleport ? Arrival::teleported : Arrival::moved;
    if (sample.arrival == Arrival::moved) sample.set_off = std::max(last.time, set_off_for(time));

    Track& track = track_index.add(place.id, sample);
    track.team = place.team.value_or(track.team);
    return {};
  }

  Taken take(const Remove& remove) {
    const Track* known = track_index.find(remove.id);
    if (known == nullptr || !known->present()) return flaw("id", "is not that of a body");
    const Time now = window().now;
    Track& track =
        track_index.add(remove.id, {now, now, known->samples.back().pose, {}, Arrival::removed});
    track.team = 0;
    track.cooldowns.clear();
    return {};
  }

  Taken take(const SetWall& command) {
    if (state.wall_changes.size() >= max_wall_changes)
      return flaw("name",
                  "is one change too many: walls can change 65,536 times within the history");
    Wall before = wall_named(command.wall.name, state.walls);
    const auto refusal = set_wall(command.wall, state.walls);
    if (refusal == Refusal::unknown_wall) return flaw("name", "is not that of a wall");
    if (refusal == Refusal::world_full)
      return flaw("name", "is one too many: a room has at most 1,024 walls");
    if (refusal && command.wall.name.empty()) return flaw("name", "must not be empty");
    if (refusal) return tl::unexpected(check(command.wall).front());
    if (terrain) terrain->named_walls().change(command.wall);
    past_terrains.forget();
    if (state.advances.size() > 1 && corrections.has(Correction::walls_have_history))
      state.wall_changes.push_back({window().now.count(), std::move(before)});
    return {};
  }

  Taken take(const Question& question) {
    if (!terrain) terrain.emplace(Game{.map = map}, state.walls);
    if (question.checks.walls) terrain->named_walls().finish_changes();
    if (past_terrains.size() > most_past_terrains) past_terrains.forget();
    const auto terrain_at = [this](Time time) -> const Terrain& {
      const std::size_t made = past_terrains.size();
      const Terrain& then = past_terrains.at(time.count(), *terrain, state.wall_changes);
      if (past_terrains.size() > made)
        track_index.charge(state.wall_changes.size() + state.walls.size());
      return then;
    };
    return rule_on(question, {window(), terrain_at, state.wall_changes, track_index, corrections});
  }
};

tl::expected<Referee, Flaw> Referee::create(Options options) {
  if (const auto found = flaw_of(options)) return tl::unexpected(*found);
  return Referee(std::make_unique<Parts>(Parts{{options}}));
}

Referee::Referee(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}
Referee::Referee(const Referee& other)
    : parts_(std::make_unique<Parts>(Parts{other.parts_->state,
                                           TrackIndex(other.parts_->track_index.tracks()),
                                           other.parts_->map, other.parts_->corrections})) {}
Referee::Referee(Referee&&) noexcept = default;
Referee& Referee::operator=(Referee&&) noexcept = default;
Referee::~Referee() = default;

Taken Referee::take(const Call& call) {
  return std::visit([&](const auto& kind) { return parts_->take(kind); }, call);
}

void Referee::set_map(std::shared_ptr<const Map> map) {
  parts_->map = std::move(map);
  parts_->terrain.reset();
  parts_->past_terrains.forget();
}

void Referee::set_rules_version(std::uint32_t version) { parts_->corrections.version = version; }

Time Referee::now() const { return parts_->window().now; }

std::size_t Referee::size() const { return parts_->track_index.size(); }

std::size_t Referee::bodies_tried() const { return parts_->track_index.tried(); }

std::vector<Body> Referee::bodies_of(Id id, Time time) const {
  const Track* track = parts_->track_index.find(id);
  const std::optional<Seen> seen = track != nullptr ? track->at(time) : std::nullopt;
  if (!seen) return {};
  std::vector<Body> bodies{seen->body};
  for (const BodyPart& part : seen->parts)
    bodies.push_back(carried(part.body, {seen->body.at, seen->body.yaw}));
  return bodies;
}

double Referee::range_between(const Body& caster, Position origin) const {
  return range_from(caster, origin, parts_->corrections);
}

std::optional<Time> Referee::cooldown_end(Id caster, std::uint64_t key) const {
  const Track* track = parts_->track_index.find(caster);
  if (track == nullptr) return std::nullopt;
  const auto found =
      std::ranges::find(track->cooldowns, key, &std::pair<std::uint64_t, Time>::first);
  return found != track->cooldowns.end() ? std::optional(found->second) : std::nullopt;
}

std::span<const Wall> Referee::walls() const { return parts_->state.walls; }

std::string Referee::encode() const {
  const auto& [options, advances, forgotten, walls, wall_changes] = parts_->state;
  storage::RefereeRecord record{options, advances, forgotten, walls, {}, wall_changes};
  for (const Track& track : parts_->track_index.tracks()) {
    auto& samples =
        record.bodies.emplace_back(storage::BodyRecord{track.id, track.team, {}, track.cooldowns})
            .samples;
    const std::vector<BodyPart>* before = nullptr;
    for (const auto& [time, set_off, pose, shape, arrival, parts] : track.samples) {
      samples.push_back({time, set_off, pose, shape, arrival});
      samples.back().new_parts = std::exchange(before, parts.get()) != parts.get();
      if (samples.back().new_parts && parts) samples.back().parts = *parts;
    }
  }
  std::ranges::sort(record.bodies, {}, &storage::BodyRecord::id);
  return storage::encode(record);
}

tl::expected<Referee, Flaw> Referee::decode(std::string_view bytes) {
  const auto record = storage::decode_referee(bytes);
  if (!record) return flaw("bytes", "are damaged, or from a later release");
  RefereeState state{record->options, record->advances, record->forgotten, record->walls,
                     record->wall_changes};
  std::vector<Track> tracks;
  for (const storage::BodyRecord& body : record->bodies) {
    auto& samples = tracks.emplace_back(Track{body.id, body.team, {}, body.cooldowns}).samples;
    Sample shaped;
    for (const auto& [time, set_off, pose, shape, arrival, new_parts, parts] : body.samples) {
      if (flaw_of(parts)) return flaw("bytes", "are damaged, or from a later release");
      if (new_parts) give_parts(shaped, parts);
      samples.push_back({time, set_off, pose, shape, arrival, shaped.parts});
    }
  }
  if (!is_sound(state) ||
      !std::ranges::all_of(tracks, [](const Track& track) { return is_sound(track); }))
    return flaw("bytes", "are damaged, or from a later release");
  return Referee(std::make_unique<Parts>(Parts{std::move(state), TrackIndex(std::move(tracks))}));
}

}  // namespace riposte::referee
