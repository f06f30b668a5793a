// One client's TCP socket. It lives on one strand at a time: the lobby's, and then its room's.
#pragma once

#include <array>
#include <functional>
#include <memory>
#include <string>

#include "net/asio.hpp"
#include "room/link.hpp"

namespace riposte {

/// Of the other end.
std::string address_of(const tcp::socket& socket);

class Connection final : public Link, public std::enable_shared_from_this<Connection> {
 public:
  /// Takes what has arrived, or nothing once the client has gone. Returns whether to read on.
  using Reader = std::function<bool(std::string_view bytes)>;

  /// It holds `token` for as long as it exists, which lets its maker count connections.
  Connection(tcp::socket socket, Strand strand, std::shared_ptr<const void> token);

  /// From now on it belongs to that strand, which must be the one that calls this. No read or
  /// write may be under way.
  void read_on(Strand strand, Reader reader);

  void send(std::string_view bytes) override;
  [[nodiscard]] std::size_t backlog() const override { return unsent_.size(); }
  void close() override;
  [[nodiscard]] std::string address() const override { return address_; }

 private:
  void read();
  void take(const ErrorCode& error, std::size_t size);
  std::size_t write_now(std::string_view bytes);
  void write_when_ready();
  void finish_closing();

  tcp::socket socket_;
  Strand strand_;
  asio::steady_timer linger_;
  std::shared_ptr<const void> token_;
  std::string address_;

  Reader reader_;
  std::array<char, 4096> incoming_{};
  std::string unsent_;
  std::size_t discarded_ = 0;
  bool reading_ = false;
  bool closing_ = false;
};

}  // namespace riposte
