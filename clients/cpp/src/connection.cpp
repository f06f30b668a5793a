#include "riposte/client/connection.hpp"

#include <boost/asio/executor_work_guard.hpp>
#include <map>
#include <utility>

#include "socket.hpp"

namespace riposte::client {

struct Loop::Context {
  boost::asio::io_context io{1};
  boost::asio::executor_work_guard<boost::asio::io_context::executor_type> waits_even_if_idle{
      io.get_executor()};
  /// By their files, since the system's certificates are slow to load.
  std::map<std::string, TlsContext> trusted;

  tl::expected<TlsContext, std::string> trust(const Tls& tls) {
    if (const auto known = trusted.find(tls.authorities); known != trusted.end())
      return known->second;
    auto context = client_tls(tls.authorities);
    if (context) trusted.emplace(tls.authorities, *context);
    return context;
  }
};

Loop::Loop() : context_(std::make_unique<Context>()) {}
Loop::~Loop() = default;

void Loop::poll() { context_->io.poll(); }

bool Loop::poll_for(std::chrono::steady_clock::duration most) {
  const auto end = std::chrono::steady_clock::now() + most;
  while (context_->io.poll_one() > 0) {
    if (std::chrono::steady_clock::now() >= end) return false;
  }
  return true;
}

void Loop::run_until(std::chrono::steady_clock::time_point time) {
  poll();  // Even if the time has passed.
  context_->io.run_until(time);
}

/// Gives the session one socket after another.
class Connection::Dialler : public std::enable_shared_from_this<Dialler> {
 public:
  /// The route has no address yet.
  Dialler(boost::asio::io_context& io, Endpoint& session, std::string_view address,
          Socket::Route route)
      : io_(io),
        timer_(io),
        session_(&session),
        first_address_(address),
        route_(std::move(route)) {}

  void dial() {
    const bool web = route_.transport == Transport::websocket;
    const std::optional<ServerAddress> server = session_->server();
    std::string text = first_address_;
    if (server) text = web ? server->web_address : server->address;
    const auto parsed = parse_server_address(text, web);
    if (!parsed) {
      give_up(server && text.empty() ? "the redirect has no address for this transport"
                                     : text + ": " + parsed.error());
      return;
    }
    std::tie(route_.address, route_.path) = *parsed;
    socket_ =
        std::make_shared<Socket>(io_, route_, *session_, [weak = weak_from_this()](Ending why) {
          if (const auto self = weak.lock()) self->lose(std::move(why));
        });
    socket_->throttle(bytes_a_second_);
    socket_->connect();
  }

  void give_up(const std::string& why) {
    after({}, [this, why] { lose({"unreachable", why}); });
  }

  /// It never dials, so it cannot do so without the TLS that was asked for.
  void refuse(const std::string& why) {
    after({}, [this, why] { session_->lose({"unreachable", why}); });
  }

  void cut() {
    if (socket_) socket_->fail("the connection was cut");
  }

  void throttle(std::size_t bytes_per_second) {
    bytes_a_second_ = bytes_per_second;
    if (socket_) socket_->throttle(bytes_per_second);
  }

  void hang_up() {
    std::exchange(session_, nullptr)->leave();
    if (socket_) socket_->close();
  }

 private:
  void lose(Ending why) {
    if (const auto wait = session_->lose(std::move(why)))
      after(*wait, [this] {
        if (!session_->ending()) dial();
      });
  }

  void after(Duration wait, std::function<void()> then) {
    timer_.expires_after(wait);
    timer_.async_wait([self = shared_from_this(),
                       then = std::move(then)](const boost::system::error_code& /*never*/) {
      if (self->session_ != nullptr) then();
    });
  }

  boost::asio::io_context& io_;
  boost::asio::steady_timer timer_;
  Endpoint* session_;  ///< Null once it has hung up.
  std::string first_address_;
  Socket::Route route_;
  std::shared_ptr<Socket> socket_;
  std::size_t bytes_a_second_ = 0;
};

Connection::Connection(Loop& loop, std::string_view address, Endpoint& session,
                       const ConnectOptions& options) {
  const auto trusted = options.tls ? loop.context_->trust(*options.tls) : TlsContext();
  dialler_ = std::make_shared<Dialler>(
      loop.context_->io, session, address,
      Socket::Route{{}, trusted.value_or(nullptr), options.transport, options.source});
  if (trusted) {
    dialler_->dial();
  } else {
    dialler_->refuse(std::string(address) + ": " + trusted.error());
  }
}

Connection::~Connection() { dialler_->hang_up(); }

void Connection::cut() { dialler_->cut(); }
void Connection::throttle(std::size_t bytes_per_second) { dialler_->throttle(bytes_per_second); }

}  // namespace riposte::client
