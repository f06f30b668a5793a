#include "net/stream_poller.hpp"

#include <sys/epoll.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

namespace riposte {

StreamPoller::~StreamPoller() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

bool StreamPoller::watch(int socket, std::uint64_t name) {
  if (descriptor_ < 0) descriptor_ = epoll_create1(EPOLL_CLOEXEC);
  epoll_event event{.events = EPOLLIN, .data = {.u64 = name}};
  return epoll_ctl(descriptor_, EPOLL_CTL_ADD, socket, &event) == 0;
}

std::span<const std::uint64_t> StreamPoller::readable() {
  if (descriptor_ < 0) return {};
  static thread_local std::vector<epoll_event> events(64);
  int count = 0;
  // A socket is reported until it is read, so a list that was too short can be asked for again.
  while (std::cmp_equal(
      count = epoll_wait(descriptor_, events.data(), static_cast<int>(events.size()), 0),
      events.size()))
    events.resize(2 * events.size());
  names_.clear();
  for (const epoll_event& event :
       std::span(events).first(static_cast<std::size_t>(std::max(count, 0))))
    names_.push_back(std::uint64_t{event.data.u64});
  std::ranges::sort(names_);
  return names_;
}

}  // namespace riposte
