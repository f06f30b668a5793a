#include "bench/callers.hpp"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <system_error>
#include <thread>

namespace riposte::bench {
namespace {

void insist_on(int result) {
  if (result < 0) throw std::system_error(errno, std::generic_category());
}

std::chrono::duration<double> cpu_of_other_threads() {
  const auto read = [](clockid_t clock) {
    timespec time{};
    insist_on(clock_gettime(clock, &time));
    return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
  };
  return read(CLOCK_PROCESS_CPUTIME_ID) - read(CLOCK_THREAD_CPUTIME_ID);
}

}  // namespace

Socket::Socket(int type, std::uint16_t port) : descriptor_(socket(AF_INET, type, 0)) {
  insist_on(descriptor_);
  const sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
  const auto* any = reinterpret_cast<const sockaddr*>(&address);
  const int on = 1;
  if (type == SOCK_STREAM) setsockopt(descriptor_, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  insist_on(port == 0 ? bind(descriptor_, any, sizeof address)
                      : connect(descriptor_, any, sizeof address));
  if (port == 0 && type == SOCK_STREAM) insist_on(listen(descriptor_, SOMAXCONN));
}

Socket::~Socket() {
  if (descriptor_ >= 0) close(descriptor_);
}

std::uint16_t Socket::port() const {
  sockaddr_in address{};
  socklen_t size = sizeof address;
  insist_on(getsockname(descriptor_, reinterpret_cast<sockaddr*>(&address), &size));
  return ntohs(address.sin_port);
}

void Socket::send(std::string_view bytes) const {
  ::send(descriptor_, bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
}

std::string_view Socket::receive() const {
  static thread_local std::array<char, 65'536> buffer;
  const ssize_t size = recv(descriptor_, buffer.data(), buffer.size(), MSG_DONTWAIT);
  return {buffer.data(), static_cast<std::size_t>(std::max<ssize_t>(size, 0))};
}

std::chrono::duration<double> drive(const Load& load, int ticks,
                                    const std::function<void(std::size_t client)>& act) {
  using Clock = std::chrono::steady_clock;
  const std::size_t clients = load.clients;
  const auto start = Clock::now();
  const auto before = cpu_of_other_threads();
  const auto turns = static_cast<std::int64_t>(clients) * ticks;
  for (std::int64_t turn = 0; turn < turns; ++turn) {
    if (start + (load.period() * turn / static_cast<std::int64_t>(clients)) > Clock::now())
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    act(static_cast<std::size_t>(turn) % clients);
  }
  if (Clock::now() - start > load.period() * (ticks + (ticks / 20) + 2))
    throw std::runtime_error("the clients fell behind their schedule");
  return cpu_of_other_threads() - before;
}

}  // namespace riposte::bench
