// One player in a room: its messages become commands, and each tick's frame becomes its update.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "room/allowance.hpp"
#include "room/hello.hpp"
#include "room/input_queue.hpp"
#include "room/round_trip.hpp"
#include "room/viewer.hpp"
#include "room/welcome.hpp"
#include "wire/framing.hpp"

namespace riposte {

/// A command, and the input that it came from.
struct Order {
  Command command;
  std::uint64_t sequence = 0;
};

class Session {
 public:
  Session(std::shared_ptr<Link> link, std::string name, Spawn spawn, wire::Deframer unread);

  [[nodiscard]] Link& link() const { return *link_; }
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] TeamId team() const { return team_; }
  /// None until its first tick.
  [[nodiscard]] EntityId entity() const { return entity_; }

  /// Only checks and queues. Gives the reason if the client must go.
  std::optional<Dismissal> receive(std::string_view bytes, Instant now, const SendTimes& sent);
  void pass_time(std::chrono::nanoseconds gap) { allowance_.earn(gap); }

  /// The orders for this tick, which last until the update.
  std::span<const Order> take_orders(const World& world, Instant now);
  /// The room has lost time, in which the client played on.
  void note_stall() { stalled_ = true; }
  /// At the next update.
  void kick() { kicked_ = true; }
  void embody(EntityId entity) { entity_ = entity; }
  void refuse(std::uint64_t sequence, Refusal reason) { refusals_.push_back({sequence, reason}); }

  /// Sends this tick's messages, in one write.
  std::optional<Dismissal> update(const Frame& frame, const Limits& limits,
                                  const Greeting& greeting);

 private:
  std::optional<Dismissal> take(std::string_view message, Instant now, const SendTimes& sent);
  std::optional<Dismissal> take(const v1::Input& input, Instant now, const SendTimes& sent);
  void queue(const v1::Input& input, Duration queueing);

  std::shared_ptr<Link> link_;
  std::string name_;
  TeamId team_;
  EntityId entity_ = EntityId::none;

  wire::Deframer deframer_;
  Allowance allowance_;
  Tick silence_;  ///< In ticks, so that the server's own stall does not count.
  std::uint64_t last_received_ = 0;
  InputQueue inputs_;
  RoundTrip round_trip_;
  Tick acknowledged_;
  int replays_ = 0;
  bool stalled_ = false;
  bool kicked_ = false;
  bool predicts_ = false;
  bool casting_ = false;  ///< As of the last update.
  std::optional<std::uint64_t> ping_;

  std::vector<Order> orders_;
  std::uint64_t last_applied_ = 0;
  std::vector<CommandRefused> refusals_;
  Viewer viewer_;
};

}  // namespace riposte
