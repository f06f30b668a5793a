// When bytes reached this machine. The kernel stamps them, so nothing has to wake as they come.
#pragma once

#include <sys/socket.h>

#include <algorithm>
#include <cstring>
#include <optional>

#include "ops/schedule.hpp"

namespace riposte {

/// By the wall clock.
using ArrivalStamp = std::optional<std::chrono::system_clock::time_point>;

/// What a stamp takes of a message's control buffer.
inline constexpr std::size_t arrival_stamp_space = CMSG_SPACE(sizeof(timespec));

inline void stamp_arrivals(int socket) {
  const int on = 1;
  setsockopt(socket, SOL_SOCKET, SO_TIMESTAMPNS, &on, sizeof on);
}

/// The kernel puts it before any other control message.
inline ArrivalStamp stamp_of(const msghdr& header) {
  const cmsghdr* part = CMSG_FIRSTHDR(&header);
  if (part == nullptr || part->cmsg_level != SOL_SOCKET) return std::nullopt;
  timespec time{};
  std::memcpy(&time, CMSG_DATA(part), sizeof time);
  return ArrivalStamp::value_type(std::chrono::seconds(time.tv_sec) +
                                  std::chrono::nanoseconds(time.tv_nsec));
}

/// Both clocks at one moment after the reads. Reading them for each message would cost too much.
struct Clocks {
  /// Someone may have set the wall clock since.
  [[nodiscard]] Instant instant_of(ArrivalStamp stamp) const {
    return steady - std::clamp<std::chrono::nanoseconds>(wall - stamp.value_or(wall), {},
                                                         std::chrono::seconds(10));
  }

  Instant steady = std::chrono::steady_clock::now();
  std::chrono::system_clock::time_point wall = std::chrono::system_clock::now();
};

}  // namespace riposte
