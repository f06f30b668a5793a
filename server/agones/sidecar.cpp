#include "agones/sidecar.hpp"

#include <fmt/format.h>

#include <boost/asio/write.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>

#include "net/asio.hpp"

namespace riposte::agones {
namespace {

constexpr std::chrono::seconds patience_with_call{2};
/// Kubernetes holds no object over 1.5 MiB.
constexpr std::size_t max_held_bytes = std::size_t{4} << 20U;

/// One request and its answer, on a connection of their own.
class Exchange {
 public:
  explicit Exchange(std::function<bool()> given_up) : given_up_(std::move(given_up)) {
    parser_.eager(true);
    parser_.body_limit(boost::none);
  }

  /// `take` can remove what it has used of a good answer's body.
  Sidecar::Outcome run(std::uint16_t port, const std::string& request,
                       const std::function<void(std::string& body)>& take) {
    ErrorCode error = await(
        [&](auto done) { socket_.async_connect({asio::ip::address_v4::loopback(), port}, done); });
    if (!error)
      error = await([&](auto done) { asio::async_write(socket_, asio::buffer(request), done); });
    while (!error && !parser_.is_done()) {
      error = read_some();
      if (parser_.is_header_done() && status() == 200) take(body());
      if (unread_.size() + body().size() > max_held_bytes) error = asio::error::message_size;
    }
    if (error) return tl::unexpected(error.message());
    if (status() == 200) return {};
    return tl::unexpected(fmt::format("HTTP {}: {}", status(), body().substr(0, 200)));
  }

 private:
  [[nodiscard]] unsigned status() const { return parser_.get().result_int(); }
  std::string& body() { return parser_.get().body(); }

  ErrorCode await(const auto& begin) {
    ErrorCode outcome;
    begin([&](const ErrorCode& error, std::size_t size = 0) {
      outcome = error == asio::error::operation_aborted ? asio::error::timed_out : error;
      transferred_ = size;
    });
    for (context_.restart(); !context_.stopped(); context_.run_for(std::chrono::milliseconds(50))) {
      if (given_up_()) socket_.close(outcome);
    }
    return outcome;
  }

  ErrorCode read_some() {
    std::array<char, 4096> bytes{};
    ErrorCode error = await([&](auto done) { socket_.async_read_some(asio::buffer(bytes), done); });
    if (error == asio::error::eof && parser_.got_some()) {
      parser_.put_eof(error);
      return error;
    }
    unread_.append(bytes.data(), transferred_);
    while (!error && !unread_.empty() && !parser_.is_done())
      unread_.erase(0, parser_.put(asio::buffer(unread_), error));
    return error == boost::beast::http::error::need_more ? ErrorCode() : error;
  }

  std::function<bool()> given_up_;
  asio::io_context context_{1};
  tcp::socket socket_{context_};
  boost::beast::http::response_parser<boost::beast::http::string_body> parser_;
  std::string unread_;
  std::size_t transferred_ = 0;
};

Sidecar::Outcome exchange(std::uint16_t port, std::string_view method, std::string_view path,
                          std::string_view json, std::function<bool()> given_up,
                          const std::function<void(std::string& body)>& take) {
  const std::string request = fmt::format(
      "{} {} HTTP/1.1\r\nHost: localhost:{}\r\nConnection: close\r\n"
      "Content-Type: application/json\r\nContent-Length: {}\r\n\r\n{}",
      method, path, port, json.size(), json);
  try {
    return Exchange(std::move(given_up)).run(port, request, take);
  } catch (const boost::system::system_error& failure) {  // The descriptors have run out.
    return tl::unexpected(failure.code().message());
  }
}

}  // namespace

Sidecar::Outcome Sidecar::call(std::string_view method, std::string_view path,
                               std::string_view json) const {
  const auto deadline = std::chrono::steady_clock::now() + patience_with_call;
  return exchange(
      port_, method, path, json, [&] { return std::chrono::steady_clock::now() > deadline; },
      [](std::string& body) { body.clear(); });
}

Sidecar::Outcome Sidecar::watch(std::string_view path, const std::stop_token& stop,
                                const std::function<void(std::string_view line)>& take) const {
  return exchange(
      port_, "GET", path, "", [&] { return stop.stop_requested(); },
      [&](std::string& body) {
        for (auto end = body.find('\n'); end != std::string::npos; end = body.find('\n')) {
          take(std::string_view(body).substr(0, end));
          body.erase(0, end + 1);
        }
      });
}

}  // namespace riposte::agones
