// A player who tries one cheat after another, and counts each that gains more than the tolerance.
// It stands between its own session and the link, where it can forge and repeat messages.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "client_sim/height_cheats.hpp"
#include "client_sim/map_cache.hpp"
#include "client_sim/tally.hpp"
#include "riposte/client/session.hpp"

namespace riposte::sim {

class Cheater final : public client::Endpoint {
 public:
  /// `first` is the cheat that it starts with.
  Cheater(client::Join join, std::size_t first, Tally& tally, MapCache& maps);

  /// Once a tick.
  void act();
  [[nodiscard]] const client::Session& session() const { return session_; }
  [[nodiscard]] bool match_is_over() const { return match_is_over_; }

  /// It keeps to its stream.
  void open(client::Carrier carrier) override;
  void receive_datagram(std::string_view /*datagram*/) override {}
  void receive(std::string_view bytes) override { session_.receive(bytes); }
  [[nodiscard]] std::optional<client::ServerAddress> server() const override {
    return session_.server();
  }
  std::optional<Duration> lose(client::Ending ending) override {
    return session_.lose(std::move(ending));
  }
  void leave() override { session_.leave(); }
  [[nodiscard]] const std::optional<client::Ending>& ending() const override {
    return session_.ending();
  }

 private:
  enum class Cheat : std::uint8_t {
    speed,
    teleport,
    reach,
    cooldown,
    backtrack,
    through_wall,
    replay,
    // Only with gravity.
    fly,
    tunnel
  };

  /// A cast, and what would show that it gained something.
  struct Attempt {
    Cheat cheat{};
    Tick ready;  ///< When its skill was to be off cooldown.
    int answers = 0;
  };

  /// Returns whether this game gave it the chance.
  bool attempt(Cheat cheat, const EntityView& self, Tick age);
  bool cast(Cheat cheat, const EntityView& self);
  bool cross_wall(const EntityView& self);
  bool defy_gravity(const EntityView& self, Tick age);
  void claim(Position at);
  void forward(std::string_view bytes);

  void observe(const Event& event, Tick tick);
  void check_travel();
  void landed(Cheat cheat);

  Tally* tally_;
  MapCache* maps_;
  MapCache::Lease map_lease_;
  client::Session session_;
  client::Carrier::Sender sender_;
  std::string last_sent_;
  std::uint64_t bytes_counted_ = 0;
  bool backdates_ = false;
  bool match_is_over_ = false;
  std::size_t next_;
  Tick turn_;
  Cheat cheat_{};
  std::optional<HeightCheat> height_cheat_;    ///< This turn's.
  std::map<std::uint64_t, Attempt> attempts_;  ///< By sequence; the latest few.

  std::optional<Position> last_place_;
  Tick last_tick_;
  double travel_left_ = 0;
};

}  // namespace riposte::sim
