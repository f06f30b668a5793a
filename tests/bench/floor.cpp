#include "bench/floor.hpp"

#include <netinet/in.h>
#include <sys/socket.h>

#include <string>
#include <thread>

#include "bench/callers.hpp"

namespace riposte::bench {
namespace {

constexpr std::size_t floor_batch = 64;

/// Reads and writes in batches, once a tick.
class DatagramFloor {
 public:
  DatagramFloor(const Socket& own, const std::vector<Socket>& clients, std::string& update)
      : own_(own), update_{update.data(), update.size()}, outgoing_(clients.size()) {
    const int bytes = 8 << 20;
    setsockopt(own.descriptor(), SOL_SOCKET, SO_RCVBUF, &bytes, sizeof bytes);
    addresses_.reserve(clients.size());
    for (std::size_t i = 0; i < clients.size(); ++i) {
      addresses_.push_back({AF_INET, htons(clients[i].port()), {htonl(INADDR_LOOPBACK)}});
      outgoing_[i].msg_hdr = {&addresses_[i], sizeof(sockaddr_in), &update_, 1};
    }
    for (mmsghdr& header : incoming_) header.msg_hdr = {&sender_, sizeof sender_, &input_, 1};
  }

  /// It reads several times a tick, or the kernel's usual buffer would drop most datagrams.
  void tick(std::chrono::steady_clock::time_point start, std::chrono::nanoseconds period) {
    constexpr int reads = 8;
    for (int i = 1; i <= reads; ++i) {
      std::this_thread::sleep_until(start + period * i / reads);
      read();
    }
    write();
  }

 private:
  void read() {
    while (std::cmp_equal(
        recvmmsg(own_.descriptor(), incoming_.data(), floor_batch, MSG_DONTWAIT, nullptr),
        floor_batch)) {
    }
  }

  void write() {
    for (std::size_t sent = 0; sent < outgoing_.size(); sent += floor_batch) {
      sendmmsg(own_.descriptor(), &outgoing_[sent],
               static_cast<unsigned>(std::min(floor_batch, outgoing_.size() - sent)), 0);
    }
  }

  const Socket& own_;
  iovec update_;
  std::vector<sockaddr_in> addresses_;
  std::vector<mmsghdr> outgoing_;
  std::string buffer_ = std::string(1200, '\0');
  iovec input_{buffer_.data(), buffer_.size()};
  sockaddr_in sender_{};
  std::vector<mmsghdr> incoming_{floor_batch};
};

}  // namespace

std::chrono::duration<double> measure_floor(const Traffic& traffic, int seconds) {
  const int type = traffic.udp ? SOCK_DGRAM : SOCK_STREAM;
  const Socket own(type, 0);
  std::vector<Socket> clients;
  std::vector<Socket> accepted;
  while (clients.size() < traffic.load.clients) {
    clients.emplace_back(type, own.port());
    if (!traffic.udp) accepted.emplace_back(accept(own.descriptor(), nullptr, nullptr));
  }
  std::string update(traffic.bytes_down, 'u');
  DatagramFloor datagrams(own, clients, update);

  const std::jthread server([&](const std::stop_token& stop) {
    for (auto due = std::chrono::steady_clock::now(); !stop.stop_requested();
         due += traffic.load.period()) {
      if (traffic.udp) {
        datagrams.tick(due, traffic.load.period());
        continue;
      }
      std::this_thread::sleep_until(due + traffic.load.period());
      for (const Socket& socket : accepted) static_cast<void>(socket.receive());
      for (const Socket& socket : accepted) socket.send(update);
    }
  });
  const std::string input(traffic.bytes_up, 'i');
  const auto act = [&](std::size_t client) {
    while (!clients[client].receive().empty() && traffic.udp) {
    }
    clients[client].send(input);
  };
  drive(traffic.load, traffic.load.tick_rate / 2, act);
  return drive(traffic.load, seconds * traffic.load.tick_rate, act);
}

}  // namespace riposte::bench
