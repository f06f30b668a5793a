// A client that sends what the client library sends, but keeps no table and predicts nothing, so
// that one core can play more of them than the server can hold.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "bench/callers.hpp"
#include "clients/cpp/src/lane.hpp"
#include "wire/framing.hpp"

namespace riposte::bench {

struct Counts {
  double sent = 0;
  double received = 0;  ///< With the seals of datagrams.
  double datagrams = 0;
  double updates = 0;
  double seen = 0;
  double hits = 0;
};

struct CastCounts {
  std::size_t casts = 0;
  std::size_t started = 0;
  std::size_t dealt = 0;
  /// Each hit adds a number of its own as its caster hears of it, and takes it off as its victim
  /// does.
  std::uint64_t balance = 0;
};

class Player {
 public:
  /// It adds to the counts as it goes.
  Player(std::uint16_t port, const std::string& room, bool udp, Counts& counts);

  /// Throws if the server drops it.
  void read();
  /// Does nothing until it has joined.
  void stride(Angle heading, std::optional<SkillId> cast);

  [[nodiscard]] bool joined() const { return tick > 0; }

  std::uint64_t tick = 0;
  Position spawned_at;
  CastCounts cast_counts;

 private:
  void send(const Socket& socket, std::string_view bytes);
  void send(const v1::ClientMessage& message);
  void read_stream();
  void read_lane();
  /// Decoding a pile's hits with protobuf's classes would take as long as the server's whole work.
  void take_update(std::string_view bytes);
  void count_missed(std::string_view bytes);
  void count(std::string_view event);
  void count_hit(std::uint64_t caster, std::uint64_t sequence, std::uint64_t victim);
  void take(const v1::Welcome& welcome);
  void take(const v1::Update& update);
  void count_hits(const google::protobuf::RepeatedPtrField<v1::Event>& events);

  Counts& counts_;
  Socket stream_;
  std::optional<Socket> datagrams_;
  std::unique_ptr<client::Lane> lane_;
  wire::Deframer deframer_{wire::max_server_message};
  bool on_lane_ = false;
  std::uint64_t entity_ = 0;
  std::uint64_t sequence_ = 0;
  std::uint64_t serial_ = 0;
  std::uint64_t parcel_ = 0;
  std::array<int, 64> table_sizes_{};  ///< By the lowest bits of an update's serial.
};

}  // namespace riposte::bench
