#include "transport/wrapping.hpp"

namespace riposte {
namespace {

void pass_down(TlsStream* tls, std::string_view bytes, std::string& wire) {
  if (tls == nullptr) {
    wire += bytes;
  } else if (!bytes.empty()) {
    tls->send(bytes, wire);
  }
}

}  // namespace

tl::expected<std::string_view, Wrapping::Failure> Wrapping::receive(std::string_view bytes,
                                                                    std::string& wire) const {
  static thread_local std::string deciphered;
  static thread_local std::string unframed;
  if (tls) {
    deciphered.clear();
    if (const auto read = tls->receive(bytes, deciphered, wire); !read)
      return tl::unexpected(Failure{"tls", read.error()});
    bytes = deciphered;
  }
  if (!websocket || (tls && !tls->established())) return bytes;
  unframed.clear();
  std::string answer;
  const auto read = websocket->receive(bytes, unframed, answer);
  pass_down(tls.get(), answer, wire);
  if (!read) return tl::unexpected(Failure{"websocket", read.error()});
  return unframed;
}

std::string_view Wrapping::send(std::string_view plain) const {
  static thread_local std::string framed;
  static thread_local std::string enciphered;
  if (websocket) {
    framed.clear();
    websocket->send(plain, framed);
    plain = framed;
  }
  if (!tls) return plain;
  enciphered.clear();
  pass_down(tls.get(), plain, enciphered);
  return enciphered;
}

void Wrapping::close(std::string& wire) const {
  std::string last;
  if (websocket) websocket->close(last);
  pass_down(tls.get(), last, wire);
  if (tls) tls->close(wire);
}

}  // namespace riposte
