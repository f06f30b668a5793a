// Finds which of many sockets have something to read, at a cost that follows the number that do.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace riposte {

class StreamPoller {
 public:
  StreamPoller() = default;
  StreamPoller(const StreamPoller&) = delete;
  StreamPoller& operator=(const StreamPoller&) = delete;
  ~StreamPoller();

  /// Until the socket is closed. It fails if the process is out of descriptors or watches.
  [[nodiscard]] bool watch(int socket, std::uint64_t name);
  /// The names of those that can be read or have ended, in rising order. It does not wait.
  std::span<const std::uint64_t> readable();

 private:
  int descriptor_ = -1;  ///< It is opened for the first socket.
  std::vector<std::uint64_t> names_;
};

}  // namespace riposte
