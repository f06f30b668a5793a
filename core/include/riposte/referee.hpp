// Judges casts for a game that keeps its own rules. It is told where bodies are, and nothing else.
#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tl/expected.hpp>
#include <variant>
#include <vector>

#include "riposte/commands.hpp"
#include "riposte/events.hpp"

namespace riposte::referee {

/// On the game's own clock, from 0 to `max_time`.
using Time = std::chrono::microseconds;
inline constexpr Time max_time{std::int64_t{1} << 62U};

/// The game's own. It can be used again once its body is removed.
using Id = std::uint64_t;

inline constexpr std::size_t max_bodies = 1'000'000;
inline constexpr std::size_t max_targets = 4096;
inline constexpr Duration max_history{60'000};

struct Options {
  Duration history{2000};
  /// The longest that a move between two places can have taken. If empty, it began with the last
  /// `Advance` before it, which suits a game that reports each of its ticks.
  std::optional<Duration> move_interval;
};

/// Moves the clock on. The changes up to that time must come before any question about it.
struct Advance {
  Time time{};
};

inline constexpr std::size_t max_parts = 32;

/// Such as a head.
struct BodyPart {
  std::string name;
  Body body;  ///< `at` is right, up and forward of the whole, and `yaw` adds to its.
};

/// Adds a body, or changes it. A part that is left empty stays as it was.
struct Place {
  Id id = 0;
  std::optional<Position> at;  ///< A new body needs one.
  std::optional<Angle> yaw;
  std::optional<BodyShape> shape;     ///< A point at first.
  std::optional<std::uint32_t> team;  ///< 0, as at first, is everyone's enemy.
  std::optional<Time> time;           ///< Now if empty. No earlier than its last.
  bool teleport = false;              ///< It did not pass through the space between.
  /// They stand in place of its shape, until it is given a shape again.
  std::vector<BodyPart> parts;
};

struct Remove {
  Id id = 0;
};

/// The caster cannot ask under the same key again for that long.
struct Cooldown {
  std::uint64_t key = 0;
  Duration duration{};
};

/// Each is made only if it is asked for. Those about the caster need one.
struct Checks {
  std::optional<Length> range;  ///< From the caster to the area's origin.
  std::optional<Cooldown> cooldown;
  std::optional<Duration> max_rewind;
  bool enemies_only = false;
  bool walls = false;        ///< They and the map shield a body, as they stood at the moment.
  bool no_teleport = false;  ///< A body that has teleported since the moment is missed.
};

/// Moves an area evenly while its targets move on, as a swing or a projectile does.
struct AreaSweep {
  std::optional<Position> to;  ///< Where its origin ends, in the same frame as its `at`.
  Angle turn;                  ///< Added to its yaw. It can pass a full turn.
  Angle tilt;                  ///< Added to its pitch.
  Duration duration{};         ///< From the question's time.
};

/// Asks whom an area hit. With targets, it asks about those alone.
struct Question {
  Area area;
  std::optional<Time> time;  ///< At which it sees the targets. Now if empty.
  std::vector<Id> targets;
  Length tolerance;  ///< A miss by no more than this counts as a hit.

  std::optional<Id> caster;         ///< It is no target unless it is named as one.
  std::optional<Time> caster_time;  ///< Now if empty.
  bool from_caster = false;         ///< The area's `at` and `yaw` are relative to the caster.
  Checks checks;
  std::optional<AreaSweep> sweep;
};

using Call = std::variant<Advance, Place, Remove, SetWall, Question>;

enum class Decision : std::uint8_t { hit, miss, cannot_judge };

enum class Reason : std::uint8_t {
  none,  ///< Geometry alone.
  // History is lacking.
  too_old,
  in_future,
  unknown_caster,
  unknown_target,  ///< It had not been placed by then.
  // A miss, wherever the body was.
  removed,
  teleported,
  ally,
  shielded,
  out_of_range,
  cooldown,
  rewind,
  // It cannot be judged.
  too_costly,  ///< The sweep's earlier targets have used up the work that one question may take.
};

/// The enumerator's own name.
[[nodiscard]] std::string_view name_of(Decision decision);
[[nodiscard]] std::string_view name_of(Reason reason);

struct Target {
  Id id = 0;
  Decision decision{};
  Reason reason{};
  std::optional<double> margin;  ///< As `margin` gives it, with no tolerance.
  std::optional<Pose> seen;
  std::string part;                ///< The one that was hit, or that came nearest.
  std::optional<Position> impact;  ///< Of a ray or a sphere that hit.
  std::optional<Time> when;        ///< A sweep first touched it.
  bool operator==(const Target&) const = default;
};

/// A hit if any target is hit, and otherwise a miss unless one of them cannot be judged.
struct Ruling {
  Decision decision = Decision::miss;
  Reason reason{};  ///< Where one holds for the whole question, which then has no targets.
  /// Those that were named, in that order. If none were, those that the area touched: for a
  /// sweep soonest first, for a ray nearest first, and otherwise by id.
  std::vector<Target> targets;
  bool operator==(const Ruling&) const = default;
};

/// The same calls always give the same rulings. One thread at a time calls it.
class Referee {
 public:
  [[nodiscard]] static tl::expected<Referee, Flaw> create(Options options = {});
  Referee(const Referee& other);
  Referee(Referee&& other) noexcept;
  Referee& operator=(const Referee&) = delete;
  Referee& operator=(Referee&& other) noexcept;
  ~Referee();

  /// Only a question has a ruling. A call with a flaw changes nothing.
  tl::expected<std::optional<Ruling>, Flaw> take(const Call& call);

  /// Its solids then shield as walls do. It is no part of what `encode` gives.
  void set_map(std::shared_ptr<const Map> map);
  /// To judge again what an earlier release judged, give its `rules_version`.
  void set_rules_version(std::uint32_t version);

  [[nodiscard]] Time now() const;
  /// The bodies that have not been removed.
  [[nodiscard]] std::size_t size() const;
  /// Internal: about how many bodies its questions have tried, for a caller that rations its time.
  /// This is no part of its state, and can differ between machines.
  [[nodiscard]] std::size_t bodies_tried() const;

  /// Internal: a body as it was then, and after it any parts that it had. Empty if it is not known.
  [[nodiscard]] std::vector<Body> bodies_of(Id id, Time time) const;
  /// Internal: the millimetres that a `range` check measures, from a caster to an area's origin.
  [[nodiscard]] double range_between(const Body& caster, Position origin) const;
  /// Internal: when that cooldown of a caster's ends, if it is known.
  [[nodiscard]] std::optional<Time> cooldown_end(Id caster, std::uint64_t key) const;
  /// Internal: as they stand now.
  [[nodiscard]] std::span<const Wall> walls() const;

  /// Its whole state, as bytes that are the same on every platform.
  [[nodiscard]] std::string encode() const;
  [[nodiscard]] static tl::expected<Referee, Flaw> decode(std::string_view bytes);

 private:
  struct Parts;
  explicit Referee(std::unique_ptr<Parts> parts);
  std::unique_ptr<Parts> parts_;
};

}  // namespace riposte::referee
