// A client's end of its lane: the inputs that it repeats, and the datagrams that carry them.
#pragma once

#include "crypto/seal.hpp"
#include "riposte/client/session.hpp"
#include "riposte/v1/session.pb.h"

namespace riposte::client {

class Lane {
 public:
  [[nodiscard]] static bool usable(const v1::Lane& keys);
  Lane(const v1::Lane& keys, Carrier carrier);

  /// Says whether it is the server's, and holds an update.
  bool receive(std::string_view datagram, v1::ServerDatagram& opened);
  /// Once an update has been applied, however it came.
  void follow(const v1::Update& update);
  /// After that update's handlers, which may have sent inputs that acknowledge it.
  void acknowledge();
  void send(const v1::Input& input);
  /// Hands the inputs that it is repeating to the stream.
  void flush();

 private:
  void send_datagram();

  Carrier carrier_;
  Sealer sealer_;
  Opener opener_;
  v1::ClientDatagram outgoing_;

  bool open_ = false;
  bool has_sent_ = false;
  std::uint64_t updates_closed_ = 0;
  int updates_unanswered_ = 0;
};

}  // namespace riposte::client
