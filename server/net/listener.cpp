#include "net/listener.hpp"

#include "ops/log.hpp"

namespace riposte {
namespace {

constexpr const char* spare_file = "/dev/null";
constexpr std::chrono::milliseconds pause_time{50};
constexpr std::chrono::seconds time_between_warnings{5};
constexpr int most_turned_away_at_once = 256;

}  // namespace

Listener::Listener(const Strand& strand, asio::io_context& home, const tcp::endpoint& endpoint,
                   Taker take)
    : context_(home),
      acceptor_(strand, endpoint),
      pause_(strand),
      take_(std::move(take)),
      spare_(spare_file) {
  acceptor_.non_blocking(true);
  accept();
}

void Listener::close() {
  ErrorCode ignored;
  acceptor_.close(ignored);
  pause_.cancel();
}

void Listener::accept() {
  acceptor_.async_accept(asio::any_io_executor(context_.get_executor()),
                         [this](const ErrorCode& error, tcp::socket socket) {
                           if (!acceptor_.is_open()) return;
                           if (error) {
                             recover(error);
                             return;
                           }
                           take_(std::move(socket), true);
                           accept();
                         });
}

void Listener::recover(const ErrorCode& error) {
  if (const auto now = std::chrono::steady_clock::now(); now >= next_warning_) {
    next_warning_ = now + time_between_warnings;
    log::warning("cannot_accept", {{"error", error.message()}});
  }
  spare_.close();
  for (int i = 0; i < most_turned_away_at_once; ++i) {
    ErrorCode none_left;
    tcp::socket socket(context_);
    acceptor_.accept(socket, none_left);
    if (none_left) break;
    take_(std::move(socket), false);
  }
  spare_.open(spare_file);

  // The error would come straight back, so trying again at once would spin.
  pause_.expires_after(pause_time);
  pause_.async_wait([this](const ErrorCode& /*cancelled*/) {
    if (acceptor_.is_open()) accept();
  });
}

}  // namespace riposte
