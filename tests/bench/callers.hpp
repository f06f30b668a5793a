// Clients' sockets on loopback, each of which is read and written once a tick, on a schedule.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <string_view>
#include <utility>
#include <vector>

namespace riposte::bench {

struct Load {
  std::size_t clients = 0;
  int tick_rate = 30;

  [[nodiscard]] std::chrono::nanoseconds period() const {
    return std::chrono::nanoseconds(std::chrono::seconds(1)) / tick_rate;
  }
  [[nodiscard]] double turns_in(int seconds) const {
    return static_cast<double>(clients) * tick_rate * seconds;
  }
};

/// A socket on loopback that never waits. Whatever goes wrong in making it, it throws.
class Socket {
 public:
  /// With port 0 it listens on a free one.
  Socket(int type, std::uint16_t port);
  explicit Socket(int descriptor) : descriptor_(descriptor) {}
  Socket(Socket&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  Socket& operator=(Socket&&) = delete;
  ~Socket();

  [[nodiscard]] int descriptor() const { return descriptor_; }
  [[nodiscard]] std::uint16_t port() const;
  void send(std::string_view bytes) const;
  /// It lasts until this thread's next call. Empty if nothing has come.
  [[nodiscard]] std::string_view receive() const;

 private:
  int descriptor_;
};

/// Calls `act` for each client once a tick, spread evenly over the tick. Gives the CPU time that
/// the process's other threads took meanwhile. Throws if it could not keep to its schedule.
std::chrono::duration<double> drive(const Load& load, int ticks,
                                    const std::function<void(std::size_t client)>& act);

}  // namespace riposte::bench
