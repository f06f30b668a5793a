// One connection to a server, with any UDP socket beside it, from its first try to its loss.
#pragma once

#include <array>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ip/udp.hpp>
#include <boost/asio/steady_timer.hpp>

#include "riposte/client/connection.hpp"
#include "transport/address.hpp"
#include "transport/wrapping.hpp"

namespace riposte::client {

class Socket : public std::enable_shared_from_this<Socket> {
 public:
  using OnLoss = std::function<void(Ending)>;

  struct Route {
    Address address;
    TlsContext tls;  ///< Null for none.
    Transport transport{};
    std::string source;
    std::string path;  ///< For WebSocket.
  };

  Socket(boost::asio::io_context& io, Route route, Endpoint& session, OnLoss on_loss);

  void connect();
  /// It calls nothing afterwards.
  void close();
  void fail(const std::string& why);
  /// 0 for no limit.
  void throttle(std::size_t bytes_per_second) { bytes_a_second_ = bytes_per_second; }

 private:
  template <class Next>
  auto on_success(Next next);

  /// Tries each in turn.
  void connect_to(std::vector<boost::asio::ip::tcp::endpoint> servers,
                  const boost::system::error_code& last);
  void start();
  void open_session();
  /// Says whether there can be a lane.
  bool open_datagrams();
  void read_datagrams();
  void read();
  void take(std::string_view bytes);
  void send(std::string_view bytes);
  void send_raw(std::string_view bytes);
  void write();
  void watch();

  boost::asio::ip::tcp::resolver resolver_;
  boost::asio::ip::tcp::socket socket_;
  boost::asio::ip::udp::socket datagrams_;
  boost::asio::steady_timer watchdog_;
  Route route_;
  Wrapping wrapping_;
  Endpoint* session_;  ///< Null once closed.
  OnLoss on_loss_;
  bool opened_ = false;
  int silent_seconds_ = 0;
  std::size_t bytes_a_second_ = 0;
  bool resting_ = false;  ///< It has read all that it may in this second.
  std::array<char, 8192> incoming_{};
  std::array<char, 1200> datagram_{};
  std::string unsent_;
};

}  // namespace riposte::client
