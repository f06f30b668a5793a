#include "hosting/recovery_marker.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <tuple>

#include "journal/folder.hpp"

namespace riposte {
namespace {

// The file has one of these for each start that did not get past the room.
constexpr char started = 's';
constexpr char crashed = 'c';
constexpr std::size_t most_starts = 3;

std::atomic<int>& open_marker() {
  static constinit std::atomic<int> descriptor{-1};
  return descriptor;
}

void append(char letter) { std::ignore = write(open_marker(), &letter, 1); }

void note_crash(int signal) {
  append(crashed);
  std::ignore = raise(signal);
}

}  // namespace

RecoveryMarker::RecoveryMarker(const std::filesystem::path& room)
    : file_(room / journal::recovering_file) {
  const std::string earlier = journal::read_line(file_).value_or("");
  if (earlier.find(crashed) != std::string::npos) {
    verdict_ = "the last server crashed while it was recovering this room";
  } else if (earlier.size() >= most_starts) {
    verdict_ = "three servers in a row were killed while they were recovering this room";
  }

  open_marker() = open(file_.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
  append(started);
  struct sigaction action{};
  action.sa_handler = note_crash;
  action.sa_flags = static_cast<int>(SA_RESETHAND);
  for (std::size_t i = 0; i < crashes.size(); ++i)
    sigaction(crashes.at(i), &action, &outer_actions_.at(i));
}

RecoveryMarker::~RecoveryMarker() {
  for (std::size_t i = 0; i < crashes.size(); ++i)
    sigaction(crashes.at(i), &outer_actions_.at(i), nullptr);
  close(open_marker().exchange(-1));
  std::error_code ignored;
  std::filesystem::remove(file_, ignored);
}

}  // namespace riposte
