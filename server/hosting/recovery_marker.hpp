// A file that lets the next start tell whether a room's recovery ended the last one.
//
// A crash is the room's doing. A SIGKILL may be too, from the kernel or from a probe that found
// the server hung. But it may as well be an operator's, so it counts only if it keeps coming.
#pragma once

#include <array>
#include <csignal>
#include <filesystem>
#include <optional>
#include <string>

namespace riposte {

/// A server recovers one room at a time.
class RecoveryMarker {
 public:
  /// Marks the room as being recovered, until this is destroyed.
  explicit RecoveryMarker(const std::filesystem::path& room);
  RecoveryMarker(const RecoveryMarker&) = delete;
  RecoveryMarker& operator=(const RecoveryMarker&) = delete;
  ~RecoveryMarker();

  /// Why the room must be set aside, if earlier starts show that it must.
  [[nodiscard]] const std::optional<std::string>& verdict() const { return verdict_; }

 private:
  static constexpr std::array crashes{SIGABRT, SIGSEGV, SIGBUS, SIGFPE, SIGILL};

  std::filesystem::path file_;
  std::optional<std::string> verdict_;
  std::array<struct sigaction, crashes.size()> outer_actions_{};
};

}  // namespace riposte
