#include "riposte/client/connection.hpp"

#include <array>

#include <boost/asio/connect.hpp>
#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/write.hpp>

#include "common/address.hpp"

namespace riposte::client {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;
using ErrorCode = boost::system::error_code;

/// The wait for a silent server is counted in parts, so that a pause of our own uses up only one.
constexpr int seconds_of_patience = 10;
constexpr std::size_t max_unsent = std::size_t{1} << 20U;

}  // namespace

struct Loop::Context {
  asio::io_context io{1};
  asio::executor_work_guard<asio::io_context::executor_type> waits_even_if_idle{io.get_executor()};
};

Loop::Loop() : context_(std::make_unique<Context>()) {}
Loop::~Loop() = default;
void Loop::poll() { context_->io.poll(); }

void Loop::run_until(std::chrono::steady_clock::time_point time) {
  poll();  // Even if the time has passed.
  context_->io.run_until(time);
}

class Connection::Socket : public std::enable_shared_from_this<Socket> {
 public:
  Socket(asio::io_context& io, Endpoint& session)
      : resolver_(io), socket_(io), watchdog_(io), session_(&session) {}

  void connect(std::string_view text) {
    address_ = text;
    const auto address = parse_address(text);
    if (!address) {
      asio::post(socket_.get_executor(), then([this, why = address.error()] { fail(why); }));
      return;
    }
    watch();
    resolver_.async_resolve(
        address->host, std::to_string(address->port),
        on_success([this](const tcp::resolver::results_type& found) {
          asio::async_connect(socket_, found, on_success([this](const tcp::endpoint&) { open(); }));
        }));
  }

  void close() {
    session_ = nullptr;
    ErrorCode ignored;
    socket_.close(ignored);
  }

 private:
  /// A handler that keeps this object alive, and does nothing once it is closed.
  template <class Next>
  struct Handler {
    std::shared_ptr<Socket> self;
    Next next;
    void operator()(const auto&... results) const {
      if (self->session_ != nullptr) next(results...);
    }
  };

  template <class Next>
  Handler<Next> then(Next next) {
    return {shared_from_this(), std::move(next)};
  }

  template <class Next>
  struct OnSuccess {
    Socket* socket;
    Next next;
    void operator()(const ErrorCode& error, const auto&... results) const {
      if (error) {
        socket->fail(error == asio::error::eof ? "the server closed the connection"
                                               : error.message());
      } else {
        next(results...);
      }
    }
  };

  template <class Next>
  Handler<OnSuccess<Next>> on_success(Next next) {
    return then(OnSuccess<Next>{this, std::move(next)});
  }

  void fail(const std::string& why) {
    Endpoint& session = *session_;
    close();
    session.end({connected_ ? "lost" : "unreachable", address_ + ": " + why});
  }

  void open() {
    connected_ = true;
    ErrorCode ignored;
    socket_.set_option(tcp::no_delay(true), ignored);
    socket_.non_blocking(true, ignored);
    session_->open([weak = weak_from_this()](std::string_view bytes) {
      if (const auto self = weak.lock()) self->send(bytes);
    });
    read();
  }

  void read() {
    socket_.async_read_some(asio::buffer(incoming_), on_success([this](std::size_t size) {
                              silent_seconds_ = 0;
                              session_->receive({incoming_.data(), size});
                              if (session_ == nullptr || session_->ending()) {
                                close();
                              } else {
                                read();
                              }
                            }));
  }

  void send(std::string_view bytes) {
    if (unsent_.size() > max_unsent) {
      asio::post(socket_.get_executor(),
                 then([this] { fail("the server left more than 1 MiB unread"); }));
      return;
    }
    const bool waiting = !unsent_.empty();
    unsent_.append(bytes);
    if (!waiting) write();
  }

  void write() {
    ErrorCode error;
    unsent_.erase(0, socket_.write_some(asio::buffer(unsent_), error));
    // The read reports a broken connection, after any farewell that came before the break.
    if (error && error != asio::error::would_block) unsent_.clear();
    if (unsent_.empty()) return;
    socket_.async_wait(tcp::socket::wait_write, on_success([this] { write(); }));
  }

  void watch() {
    watchdog_.expires_after(std::chrono::seconds(1));
    watchdog_.async_wait(on_success([this] {
      if (++silent_seconds_ > seconds_of_patience) {
        fail("no answer for 10 s");
      } else {
        watch();
      }
    }));
  }

  tcp::resolver resolver_;
  tcp::socket socket_;
  asio::steady_timer watchdog_;
  Endpoint* session_;  ///< Null once closed.
  std::string address_;
  bool connected_ = false;
  int silent_seconds_ = 0;
  std::array<char, 8192> incoming_{};
  std::string unsent_;
};

Connection::Connection(Loop& loop, std::string_view address, Endpoint& session)
    : socket_(std::make_shared<Socket>(loop.context_->io, session)) {
  socket_->connect(address);
}

Connection::~Connection() { socket_->close(); }

}  // namespace riposte::client
