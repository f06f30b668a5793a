// One player's side of the protocol. It knows no socket: a `Connection` carries its bytes, or your
// engine's own networking can. One thread at a time calls it.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>

#include "riposte/client/game_info.hpp"
#include "riposte/commands.hpp"
#include "riposte/prediction.hpp"
#include "riposte/views.hpp"

namespace riposte::client {

/// The server chooses whatever is empty.
struct Join {
  std::string name;
  std::string room;
  std::string team;
  std::string archetype;
  std::string token;  ///< From your backend. What it says stands in place of the above.
  /// About how long it keeps trying to resume after losing its connection.
  Duration resume_for = std::chrono::seconds(60);
  /// One that you ship or have cached. Unless it is the game's, the session fetches that.
  std::shared_ptr<const Map> map;
  /// Internal: or else it waits for `Session::fetch_map` or `Session::give_map`.
  bool fetches_map = true;
};

struct Stand {};
using Waypoints = std::vector<GroundPoint>;

/// The server finds a path, and gives it in a `PathPlanned`. It also walks it, unless your movement
/// is claimed.
struct Destination {
  Position at;
  bool fights = false;  ///< An attack-move: it attacks the enemies that it meets on the way.
};

struct CastOrder {
  SkillId skill{};
  AimedAt aim;
  Angle pitch;                    ///< With a direction: how far up, within the skill's `max_pitch`.
  std::optional<Angle> then_yaw;  ///< For a skill of two points. If empty, away from its caster.
};

struct HitClaim {
  std::uint64_t cast = 0;  ///< The sequence of the input that cast it; 0 for this input's own.
  std::vector<EntityId> targets;
};

/// A part that is left empty stays as it was.
struct Input {
  /// A direction, a halt, a route, a unit to chase and attack, a pose to claim, or a place to go
  /// to.
  std::variant<std::monostate, Angle, Stand, Waypoints, EntityId, Pose, Destination> walk;
  std::optional<Angle> face;
  std::optional<bool> guard;
  std::optional<CastOrder> cast;
  bool cancel = false;  ///< Before the other parts.
  std::optional<HitClaim> hits;
  /// For your backend and the game's scripts. It is sent again on resuming, unless the server had
  /// taken it.
  std::optional<std::string> message;
  bool jump = false;  ///< In a stride, one that flies climbs for that tick.
  bool dive = false;  ///< In a stride, one that flies sinks for that tick.
  /// One of your kit's commandable summons, in place of your own entity. Nothing is predicted.
  EntityId summon{};
};

/// Why a session ended.
struct Ending {
  /// The server's, such as "shutdown" or "full"; or "unreachable", "lost", "protocol" or "left".
  std::string reason;
  std::string detail;
  Duration silence{};  ///< How long the server had been silent. It counts against `resume_for`.
};

/// Any can be empty. They may send inputs, but must not destroy the session.
struct Handlers {
  /// Once, when the game and your own entity are known.
  std::function<void()> on_join;
  /// With the tick on which it happened; the entities stand as after that one or a later one. A
  /// `CommandRefused` holds the sequence of its input, and a `Flagged` tells no offence or score.
  std::function<void(const Event&, Tick)> on_event;
  /// After each tick's events. On a lane, a tick can be lost.
  std::function<void()> on_tick;
  std::function<void(const Ending&)> on_end;
  /// From your backend, in its place among the events.
  std::function<void(std::string_view data)> on_message;
  /// The connection has gone, and the session will try to resume. The reason is "moved" if that is
  /// in another room or on another server, and "patched" if the room has a new game.
  std::function<void(const Ending&)> on_drop;
  /// Before the events that it missed. Walking has stopped, and recent inputs may have been
  /// dropped. The room, the game and all ids may now be others.
  std::function<void(bool events_lost)> on_resume;
  /// The server will stop within that time. Play goes on until then.
  std::function<void(Duration stops_in)> on_notice;
  /// Internal: with the longest that any of the room's ticks has taken since the last pong.
  std::function<void(std::chrono::microseconds slowest_tick)> on_pong;
  /// It has fetched the game's map. Keep that, or its `bytes`, for a later `Join`.
  std::function<void(const std::shared_ptr<const Map>&)> on_map;
};

/// How a session's bytes leave it.
struct Carrier {
  using Sender = std::function<void(std::string_view bytes)>;

  Sender stream;
  Sender datagram;  ///< By UDP, to the stream's address and port. With none, it asks for no lane.
};

/// The server to which a session has been sent on. One of the two can be empty.
struct ServerAddress {
  std::string address;      ///< "HOST:PORT".
  std::string web_address;  ///< For WebSocket: "HOST:PORT" or "HOST:PORT/PATH".
};

/// What a carrier of bytes needs of a session. Another can stand between the two, to delay or
/// record the bytes.
class Endpoint {
 public:
  virtual ~Endpoint() = default;

  virtual void open(Carrier carrier) = 0;
  virtual void receive(std::string_view bytes) = 0;
  virtual void receive_datagram(std::string_view datagram) = 0;
  /// The connection has gone. Gives how long to wait before opening another, unless the session
  /// ends.
  virtual std::optional<Duration> lose(Ending ending) = 0;
  /// Ends the session at both ends, and calls no handler.
  virtual void leave() = 0;
  [[nodiscard]] virtual const std::optional<Ending>& ending() const = 0;
  /// Where to open the next connection, unless that is where the first one was opened.
  [[nodiscard]] virtual std::optional<ServerAddress> server() const { return std::nullopt; }
};

/// What it hands out by reference, pointer or view lasts until it next receives.
class Session final : public Endpoint {
 public:
  Session(Join join, Handlers handlers);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session() override;

  /// Returns the sequence number by which events name it; 0, having sent nothing, unless `joined`.
  std::uint64_t send(const Input& input);
  /// Internal. It pings by itself when it has been quiet.
  void ping();
  /// Internal: the sequence number of the last input that has taken effect.
  [[nodiscard]] std::uint64_t last_input() const;

  /// Call it once a frame to predict. For each tick that is due, it advances and strides.
  void play(std::chrono::duration<double> elapsed, const std::function<Input()>& decide);
  /// Where to draw it in this frame, after `play`. Your own is predicted, and others interpolated.
  [[nodiscard]] std::optional<Pose> displayed(EntityId id) const;

  // A client with a fixed step of its own calls these two instead, once for each tick, and aims
  // between them.

  /// Moves the shown moment on.
  void advance();
  /// Like `send`, but a direction holds for this tick only, and casts and hits are judged as they
  /// were shown. Where movement is claimed, it turns a direction into the pose that it leads to.
  std::uint64_t stride(const Input& input);

  /// The moment at which to show others: a little in the past, so that there is a tick on each
  /// side.
  [[nodiscard]] Moment shown() const;
  /// As the server would rewind it. Empty if it was out of sight, or the moment is not a recent
  /// one.
  [[nodiscard]] std::optional<Pose> pose_at(EntityId id, Moment moment) const;
  /// Where your entity will be after your last stride, unless something stops it.
  [[nodiscard]] Pose predicted() const;
  /// Its `displaced` changes when a client that moves itself must take the server's pose.
  [[nodiscard]] const Gait& gait() const;
  /// Internal, and only once `joined`.
  [[nodiscard]] const Ground& ground() const;
  /// Internal.
  void fetch_map();
  /// Internal: as if it had joined with that one.
  void give_map(std::shared_ptr<const Map> map);

  /// From `on_join` until the end, but for the time from each `on_drop` to its `on_resume`.
  [[nodiscard]] bool joined() const;
  [[nodiscard]] const std::optional<Ending>& ending() const override;
  [[nodiscard]] std::optional<ServerAddress> server() const override;
  [[nodiscard]] const std::string& room() const;
  [[nodiscard]] const GameInfo& game() const;
  [[nodiscard]] Tick tick() const;
  /// Your own entity.
  [[nodiscard]] EntityId id() const;
  /// Those in sight, in order of id.
  [[nodiscard]] std::span<const EntityView> entities() const;
  [[nodiscard]] std::span<const HazardView> hazards() const;
  /// Your own cooldowns, resources and summons.
  [[nodiscard]] const Kit& kit() const;
  /// Null if it is out of sight.
  [[nodiscard]] const EntityView* find(EntityId id) const;
  /// Its player's; empty if it has none or is out of sight.
  [[nodiscard]] std::string_view name_of(EntityId id) const;
  /// What your backend or a script has said of one that is in sight, as far as you may know it.
  [[nodiscard]] std::optional<std::string_view> property(EntityId id, std::string_view name) const;
  /// How one that is in sight stands to you.
  [[nodiscard]] Stance stance_of(EntityId id) const;
  [[nodiscard]] bool paused() const;
  /// Whether it is playing by datagrams, and has not fallen back on its stream.
  [[nodiscard]] bool on_lane() const;
  /// Internal.
  [[nodiscard]] std::uint64_t bytes_received() const;

  /// Says hello, or after `lose` resumes. One that has ended stays so.
  void open(Carrier carrier) override;
  void receive(std::string_view bytes) override;
  void receive_datagram(std::string_view datagram) override;
  std::optional<Duration> lose(Ending ending) override;
  void leave() override;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace riposte::client
