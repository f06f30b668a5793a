#include "transport/websocket.hpp"

#include <fmt/format.h>
#include <openssl/sha.h>
#include <wslay/wslay.h>

#include <algorithm>
#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/rfc7230.hpp>

#include "base/assert.hpp"
#include "crypto/crypto.hpp"
#include "text/base64.hpp"
#include "text/text.hpp"
#include "transport/address.hpp"

namespace riposte {
namespace {

namespace http = boost::beast::http;

constexpr std::uint32_t max_handshake_bytes = 16'384;
/// Beyond one for each frame that holds data. No limit on messages would ever see them.
constexpr std::int64_t max_idle_frames = 1000;

/// RFC 6455, section 4.2.2.
std::string acceptance_of(const std::string& key) {
  const std::string text = key + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";
  std::string digest(SHA_DIGEST_LENGTH, '\0');
  RIPOSTE_ASSERT(SHA1(bytes_of(text), text.size(), bytes_in(digest)) != nullptr);
  return to_base64(digest);
}

bool is_local_page(std::string_view origin) {
  const std::size_t scheme = origin.find("://");
  if (scheme == std::string_view::npos) return false;
  const std::string host = parse_address(origin.substr(scheme + 3)).value_or(Address{}).host;
  return host == "localhost" || host.ends_with(".localhost") || host == "::1" ||
         (host.starts_with("127.") && host.find_first_not_of("0123456789.") == std::string::npos);
}

}  // namespace

class WebSocket::Handshake {
 public:
  explicit Handshake(Pages pages) : pages_(pages) {}
  Handshake(std::string host, std::string path) : host_(std::move(host)), path_(std::move(path)) {}

  [[nodiscard]] bool of_client() const { return !host_.empty(); }

  /// Says whether it is done.
  tl::expected<bool, std::string> take(std::string_view bytes, std::string& wire) {
    unread += bytes;
    return of_client() ? as_client(wire) : as_server(wire);
  }

  std::string unread;

 private:
  template <class Parser>
  boost::system::error_code read(Parser& parser, std::string_view start) {
    // The parser's own limit holds for each call, and not for all of them.
    const std::size_t end = unread.find("\r\n\r\n");
    if (std::min(end, unread.size()) > max_handshake_bytes) return http::error::header_limit;
    // A speaker of the plain protocol would never end a header.
    if (!start.starts_with(unread.substr(0, start.size()))) return http::error::bad_method;
    if (end == std::string::npos) return http::error::need_more;
    boost::system::error_code error;
    parser.header_limit(2 * max_handshake_bytes);
    unread.erase(0, parser.put(boost::asio::buffer(unread), error));
    return error;
  }

  tl::expected<bool, std::string> as_client(std::string& wire) {
    if (key_.empty()) {
      key_ = to_base64(random_bytes(16));
      wire += fmt::format(
          "GET {} HTTP/1.1\r\nHost: {}\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
          "Sec-WebSocket-Key: {}\r\nSec-WebSocket-Version: 13\r\n\r\n",
          path_, host_, key_);
    }
    const auto error = read(response_, "HTTP/");
    if (error == http::error::need_more) return false;
    if (error || response_.get().result_int() != 101 ||
        response_.get()["Sec-WebSocket-Accept"] != acceptance_of(key_))
      return tl::unexpected<std::string>("that port does not speak it");
    return true;
  }

  tl::expected<bool, std::string> as_server(std::string& wire) {
    const auto refuse = [&](std::string_view status, const std::string& why) {
      wire += fmt::format(
          "HTTP/1.1 {}\r\nSec-WebSocket-Version: 13\r\nContent-Type: text/plain\r\n"
          "Content-Length: {}\r\nConnection: close\r\n\r\n{}\n",
          status, why.size() + 1, why);
      return tl::unexpected(why);
    };
    const auto error = read(request_, "GET ");
    if (error == http::error::need_more) return false;
    if (error == http::error::header_limit)
      return refuse("431 Request Header Fields Too Large",
                    "the handshake is longer than the limit of 16 KiB");
    const auto& request = request_.get();
    const std::string key(request["Sec-WebSocket-Key"]);
    if (error || request.method() != http::verb::get ||
        !http::token_list(request["Upgrade"]).exists("websocket") ||
        request["Sec-WebSocket-Version"] != "13" || from_base64(key).value_or("").size() != 16)
      return refuse("426 Upgrade Required",
                    "this port takes players by WebSocket; the arena is on the admin port");
    if (const std::string origin = lower_case(std::string(request["Origin"]));
        pages_ == Pages::local && !origin.empty() && !is_local_page(origin))
      return refuse("403 Forbidden",
                    "only pages from localhost can join, unless the server has a --token-key or is "
                    "--insecure");
    wire += fmt::format(
        "HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
        "Sec-WebSocket-Accept: {}\r\n\r\n",
        acceptance_of(key));
    return true;
  }

  Pages pages_{};
  std::string host_;
  std::string path_;
  std::string key_;
  http::request_parser<http::empty_body> request_;
  http::response_parser<http::empty_body> response_;
};

class WebSocket::Frames {
 public:
  explicit Frames(bool of_client) {
    const wslay_event_callbacks callbacks{read, write, mask, begin_frame, take_chunk};
    wslay_event_context_ptr made = nullptr;
    const auto make = of_client ? wslay_event_context_client_init : wslay_event_context_server_init;
    RIPOSTE_ASSERT(make(&made, &callbacks, this) == 0);
    context_.reset(made);
    wslay_event_config_set_no_buffering(made, 1);
  }

  tl::expected<void, std::string> receive(std::string_view bytes, std::string& plain,
                                          std::string& wire) {
    incoming_ = bytes;
    plain_ = &plain;
    const bool read = wslay_event_recv(context_.get()) == 0;
    if (has_text_) wslay_event_queue_close(context_.get(), WSLAY_CODE_UNSUPPORTED_DATA, nullptr, 0);
    flush(wire);
    if (has_text_) return tl::unexpected<std::string>("a message is text, and must be binary");
    if (idle_frames_ > max_idle_frames)
      return tl::unexpected<std::string>(
          "it sent more than the limit of 1,000 frames with no data");
    if (read && (closed() || wslay_event_get_read_enabled(context_.get()) != 0)) return {};
    return tl::unexpected<std::string>("a frame breaks RFC 6455");
  }

  [[nodiscard]] bool closed() const { return wslay_event_get_close_received(context_.get()) != 0; }

  void send(std::string_view plain, std::string& wire) {
    const wslay_event_msg message{WSLAY_BINARY_FRAME, bytes_of(plain), plain.size()};
    wslay_event_queue_msg(context_.get(), &message);
    flush(wire);
  }

  void close(std::string& wire) {
    wslay_event_queue_close(context_.get(), WSLAY_CODE_NORMAL_CLOSURE, nullptr, 0);
    flush(wire);
  }

 private:
  using Context = wslay_event_context_ptr;

  void flush(std::string& wire) {
    wire_ = &wire;
    wslay_event_send(context_.get());
  }

  static ssize_t read(Context context, std::uint8_t* out, std::size_t most, int /*flags*/,
                      void* self) {
    std::string_view& incoming = static_cast<Frames*>(self)->incoming_;
    if (incoming.empty()) {
      wslay_event_set_error(context, WSLAY_ERR_WOULDBLOCK);
      return -1;
    }
    const std::size_t size = std::min(most, incoming.size());
    std::copy_n(bytes_of(incoming), size, out);
    incoming.remove_prefix(size);
    return static_cast<ssize_t>(size);
  }

  static ssize_t write(Context /*context*/, const std::uint8_t* bytes, std::size_t size,
                       int /*flags*/, void* self) {
    static_cast<Frames*>(self)->wire_->append(reinterpret_cast<const char*>(bytes), size);
    return static_cast<ssize_t>(size);
  }

  static int mask(Context /*context*/, std::uint8_t* out, std::size_t size, void* /*self*/) {
    std::ranges::copy(random_bytes(size), out);
    return 0;
  }

  static void begin_frame(Context /*context*/, const wslay_event_on_frame_recv_start_arg* frame,
                          void* self) {
    Frames& frames = *static_cast<Frames*>(self);
    frames.has_text_ |= frame->opcode == WSLAY_TEXT_FRAME;
    frames.in_data_ = !frames.has_text_ && frame->opcode < WSLAY_CONNECTION_CLOSE;
    const bool idle = !frames.in_data_ || frame->payload_length == 0;
    frames.idle_frames_ = std::max<std::int64_t>(frames.idle_frames_ + (idle ? 1 : -1), 0);
  }

  static void take_chunk(Context /*context*/, const wslay_event_on_frame_recv_chunk_arg* chunk,
                         void* self) {
    if (const Frames& frames = *static_cast<Frames*>(self); frames.in_data_)
      frames.plain_->append(reinterpret_cast<const char*>(chunk->data), chunk->data_length);
  }

  Owned<wslay_event_context, wslay_event_context_free> context_;
  // These three are good during one call.
  std::string_view incoming_;
  std::string* plain_ = nullptr;
  std::string* wire_ = nullptr;
  std::int64_t idle_frames_ = 0;
  bool in_data_ = false;
  bool has_text_ = false;
};

WebSocket::WebSocket(Pages pages) : handshake_(std::make_unique<Handshake>(pages)) {}
WebSocket::WebSocket(std::string host, std::string path)
    : handshake_(std::make_unique<Handshake>(std::move(host), std::move(path))) {}
WebSocket::~WebSocket() = default;

tl::expected<void, std::string> WebSocket::receive(std::string_view bytes, std::string& plain,
                                                   std::string& wire) {
  if (frames_) return frames_->receive(bytes, plain, wire);
  const auto done = handshake_->take(bytes, wire);
  if (!done) return tl::unexpected(done.error());
  if (!*done) return {};
  const auto handshake = std::move(handshake_);
  frames_ = std::make_unique<Frames>(handshake->of_client());
  return frames_->receive(handshake->unread, plain, wire);
}

bool WebSocket::established() const { return frames_ != nullptr; }
bool WebSocket::closed() const { return frames_ && frames_->closed(); }

void WebSocket::send(std::string_view plain, std::string& wire) {
  if (frames_) frames_->send(plain, wire);
}

void WebSocket::close(std::string& wire) {
  if (frames_) frames_->close(wire);
}

}  // namespace riposte
