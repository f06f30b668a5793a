#include "admin/admin_port.hpp"

#include <fmt/format.h>

#include <boost/asio/post.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>

#include "admin/access.hpp"
#include "admin/probes.hpp"
#include "admin/stream.hpp"
#include "ops/log.hpp"
#include "text/text.hpp"

namespace riposte {
namespace {

namespace http = boost::beast::http;

constexpr std::size_t max_callers = 4096;
constexpr std::size_t max_bytes_arriving = std::size_t{256} << 20U;
constexpr std::uint32_t max_header_bytes = 16'384;
constexpr std::chrono::seconds time_for_first_header{10};
constexpr std::chrono::minutes time_between_requests{10};

struct HttpAnswer {
  unsigned status = 200;
  std::string_view type;
  std::string body;
  std::string headers;  ///< Whole lines.

  [[nodiscard]] std::string text(bool keep_alive, bool with_body = true) const {
    return fmt::format(
        "HTTP/1.1 {} {}\r\nContent-Type: {}\r\nX-Content-Type-Options: nosniff\r\n"
        "Cache-Control: no-store\r\nContent-Length: {}\r\nConnection: {}\r\n{}\r\n{}",
        status, std::string(http::obsolete_reason(http::int_to_status(status))), type, body.size(),
        keep_alive ? "keep-alive" : "close", headers, with_body ? std::string_view(body) : "");
  }
};

HttpAnswer answer_of(const v1::Response& response) {
  const unsigned status = status_of(response);
  return {status, "application/json", json_of(response),
          status == 401 ? "WWW-Authenticate: Bearer\r\n" : ""};
}

HttpAnswer answer_of(const Problem& problem) {
  v1::Response response;
  problem.write(*response.mutable_error());
  return answer_of(response);
}

std::string last_response(const Problem& problem) { return answer_of(problem).text(false); }

/// A target such as http://host/v1/rooms names its host itself, in place of the header.
void use_origin_form(http::request<http::string_body>& request) {
  const std::string target(request.target());
  const std::string start = lower_case(target.substr(0, 8));
  if (!start.starts_with("http://") && start != "https://") return;
  const std::size_t host = target.find("//") + 2;
  const std::size_t path = std::min(target.find_first_of("/?", host), target.size());
  request.set(http::field::host, target.substr(host, path - host));
  request.target((target[path] == '/' ? "" : "/") + target.substr(path));
}

Problem problem_of_parser(const ErrorCode& error) {
  if (error == http::error::body_limit)
    return {"too_large", "", "the body is longer than the limit of 16 MiB"};
  if (error == http::error::header_limit)
    return {"too_large", "", "the headers are longer than the limit of 16 KiB"};
  return {"invalid", "", "this port speaks HTTP/1.1: " + error.message()};
}

}  // namespace

/// One connection. It has one request under way at a time, until it becomes a stream.
class AdminPort::HttpSession : public std::enable_shared_from_this<HttpSession> {
 public:
  HttpSession(AdminPort& port, std::shared_ptr<Connection> connection)
      : port_(port), connection_(std::move(connection)), deadline_(port.strand_) {}

  void start() {
    connection_->read_on(port_.strand_, [self = shared_from_this()](std::string_view bytes) {
      self->or_close([&] { self->receive(bytes); });
      return true;
    });
    await_request(time_for_first_header);
  }

  void close() {
    if (std::exchange(closed_, true)) return;
    if (stream_) stream_->end();
    count_body(0);
    connection_->close();
    deadline_.cancel();
    port_.callers_.erase(shared_from_this());
  }

  void refuse(const Problem& problem) {
    log::warning("backend_dropped",
                 {{"from", connection_->address()},
                  {"detail", problem.field + (problem.field.empty() ? "" : ": ") + problem.text}});
    connection_->send(last_response(problem));
    close();
  }

 private:
  using Parser = http::request_parser<http::string_body>;
  using Reply = std::function<void(const HttpAnswer&)>;

  /// Work that throws, as it may when memory runs out, must not leave the backend waiting.
  void or_close(const auto& work) {
    try {
      work();
    } catch (const std::exception&) {
      close();
      throw;
    }
  }

  void await_request(Duration time) {
    deadline_.expires_after(time);
    deadline_.async_wait([self = shared_from_this()](const ErrorCode& cancelled) {
      if (!cancelled && !self->busy_ && !self->stream_) self->close();
    });
  }

  void receive(std::string_view bytes) {
    if (bytes.empty() && busy_ && !spectating_) {
      finished_ = true;  // It has sent all that it will, and waits for its answers.
    } else if (bytes.empty() || unread_.size() > max_request_bytes) {
      close();
    } else if (stream_) {
      stream_->receive(bytes);
    } else {
      unread_ += bytes;
      parse();
      count_body(parser_ && !closed_ ? parser_->get().body().size() : 0);
      if (body_size_ > 0 && port_.bytes_arriving_ > max_bytes_arriving)
        refuse({"limit", "", "256 MiB of bodies are arriving already; send it again later"});
    }
  }

  void count_body(std::size_t size) {
    port_.bytes_arriving_ += size - std::exchange(body_size_, size);
  }

  void parse() {
    while (!unread_.empty() && !busy_ && !closed_ && !stream_) {
      if (!parser_) {
        parser_ = std::make_unique<Parser>();
        parser_->header_limit(max_header_bytes);
        parser_->body_limit(max_request_bytes);
      }
      const bool had_header = parser_->is_header_done();
      ErrorCode error;
      unread_.erase(0, parser_->put(asio::buffer(unread_), error));
      if (error == http::error::need_more) return;
      if (error) {
        refuse(problem_of_parser(error));
      } else if ((had_header || !parser_->is_header_done() || take_header()) &&
                 parser_->is_done()) {
        take(std::exchange(parser_, nullptr)->release());
      }
    }
  }

  [[nodiscard]] std::string_view header(const char* name) const {
    const auto value = parser_->get()[name];
    return {value.data(), value.size()};
  }

  [[nodiscard]] bool probes(std::string_view target) const {
    return port_.router_ != nullptr && is_probe(target);
  }

  /// Returns whether the request goes on. No stranger gets to send a body.
  bool take_header() {
    use_origin_form(parser_->get());
    const AccessHeaders headers{header("Authorization"), header("Host"), header("Origin"),
                                header("Sec-Fetch-Site")};
    const std::string target(parser_->get().target());
    const bool open_to_all = parser_->is_done() && (viewer::asset_at(target) || probes(target));
    const auto problem = check_access(headers, port_.credential_store_.current()->admin_keys);
    if (problem && open_to_all)
      parser_->get().keep_alive(false);  // A stranger gets to hold no place.
    if (problem && !open_to_all) {
      refuse(*problem);
      return false;
    }
    if (target == "/v1/stream" && port_.router_ != nullptr) {
      upgrade();
      return false;
    }
    await_request(time_between_requests);
    if (lower_case(header("Expect")) == "100-continue")
      connection_->send("HTTP/1.1 100 Continue\r\n\r\n");
    return true;
  }

  void upgrade() {
    if (lower_case(header("Upgrade")) != "riposte" || !parser_->is_done()) {
      refuse({"invalid", "Upgrade", "must be \"riposte\", in a request with no body"});
      return;
    }
    connection_->send(
        "HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: riposte\r\n\r\n");
    stream_ = std::make_shared<Stream>(connection_, *port_.router_, [weak = weak_from_this()] {
      if (const auto self = weak.lock()) self->close();
    });
    stream_->receive(std::exchange(unread_, {}));
  }

  void take(const http::request<http::string_body>& request) {
    busy_ = true;
    const std::string target(request.target());
    const Reply reply = [self = shared_from_this(), keep_alive = request.keep_alive(),
                         head = request.method() == http::verb::head](const HttpAnswer& answer) {
      self->answer(answer.text(keep_alive, !head), keep_alive);
    };
    if (const auto asset = viewer::asset_at(target)) {
      reply({200, asset->type, std::string(asset->content), std::string(viewer::asset_headers)});
    } else if (probes(target)) {
      auto [status, body, type] = answer_probe(target, port_.router_->directory());
      reply({status, type, std::move(body)});
    } else if (viewer::Site::streams(target)) {
      // It stays busy, and lasts as long as its connection.
      const auto allowed = [&store = port_.credential_store_,
                            key = std::string(request[http::field::authorization])] {
        const auto credentials = store.current();
        return credentials->admin_keys.empty() || !check_access({key}, credentials->admin_keys);
      };
      if (const auto problem = port_.site_.stream(target, connection_, allowed)) {
        reply(answer_of(*problem));
      } else {
        spectating_ = true;
        deadline_.cancel();
        port_.callers_.erase(shared_from_this());
      }
    } else if (viewer::Site::serves(target) || port_.router_ == nullptr) {
      port_.site_.answer(target, [reply](const viewer::Response& found) {
        reply(found ? HttpAnswer{200, "application/octet-stream", *found}
                    : answer_of(found.error()));
      });
    } else {
      take_request(request, target, reply);
    }
  }

  void take_request(const http::request<http::string_body>& request, const std::string& target,
                    const Reply& reply) {
    const auto pending = std::make_shared<ControlRequest>();
    pending->return_to([self = shared_from_this(), target, reply](const ControlRequestPtr& done) {
      self->or_close([&] {
        HttpAnswer answer = answer_of(done->response);
        if (answer.status == 405) answer.headers += "Allow: " + methods_of(target) + "\r\n";
        reply(answer);
      });
    });
    if (const auto problem = read_route(std::string(request.method_string()), target,
                                        request.body(), pending->request)) {
      pending->fail(*problem);
    } else {
      port_.router_->take(pending);
    }
  }

  void answer(const std::string& response, bool keep_alive) {
    if (closed_) return;
    // One that asks on and never reads would fill the memory with answers.
    const bool reads = connection_->backlog() <= max_request_bytes;
    connection_->send(response);
    if (!reads) {
      log::warning("backend_dropped", {{"from", connection_->address()},
                                       {"detail", "it left more than 16 MiB unread"}});
    }
    if (!keep_alive || !reads) {
      close();
      return;
    }
    await_request(time_between_requests);
    asio::post(port_.strand_, [self = shared_from_this()] {
      self->busy_ = false;
      self->or_close([&] { self->parse(); });
      if (self->finished_ && (!self->busy_ || self->spectating_)) self->close();
    });
  }

  AdminPort& port_;
  std::shared_ptr<Connection> connection_;
  asio::steady_timer deadline_;
  std::string unread_;
  std::unique_ptr<Parser> parser_;
  std::size_t body_size_ = 0;  ///< As the port has counted it.
  std::shared_ptr<Stream> stream_;
  bool busy_ = false;
  bool spectating_ = false;
  bool finished_ = false;
  bool closed_ = false;
};

void AdminPort::take(tcp::socket socket, bool affordable) {
  if (!affordable) return;
  static const std::string not_tls =
      last_response({"invalid", "", "this port speaks TLS; use https"});
  const Connection::Options options{.tls = credential_store_.current()->tls,
                                    .not_tls = not_tls,
                                    .read_size = std::size_t{64} << 10U,
                                    .max_discarded = 4 * max_request_bytes,
                                    .linger = std::chrono::seconds(2),
                                    .half_closes = true};
  const auto caller = std::make_shared<HttpSession>(
      *this, std::make_shared<Connection>(std::move(socket), strand_, options));
  if (callers_.size() >= max_callers) {
    caller->refuse({"limit", "", "the admin port has 4,096 connections"});
    return;
  }
  callers_.insert(caller);
  caller->start();
}

void AdminPort::close() {
  if (router_ != nullptr) router_->stop();
  // After the answers that this has let go.
  asio::post(strand_, [this] {
    asio::post(strand_, [this] {
      while (!callers_.empty()) std::shared_ptr(*callers_.begin())->close();
    });
  });
}

}  // namespace riposte
