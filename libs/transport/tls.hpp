// TLS as a filter of bytes. It knows no socket, so any carrier can use it.
#pragma once

#include <memory>
#include <string>
#include <tl/expected.hpp>

struct ssl_ctx_st;
struct ssl_st;

namespace riposte {

/// Any number of streams, on any threads, can share one.
using TlsContext = std::shared_ptr<ssl_ctx_st>;

/// Both are files in PEM, and can be the same one.
tl::expected<TlsContext, std::string> server_tls(const std::string& certificates,
                                                 const std::string& key);
/// It trusts the certificates in that file, or with none the system's.
tl::expected<TlsContext, std::string> client_tls(const std::string& authorities);

/// Each call appends to `wire` what must be sent to the other end.
class TlsStream {
 public:
  /// A server's end.
  explicit TlsStream(const TlsContext& context);
  /// A client's end, which holds the certificate to that name or address.
  TlsStream(const TlsContext& context, const std::string& host);
  TlsStream(const TlsStream&) = delete;
  TlsStream& operator=(const TlsStream&) = delete;
  ~TlsStream();

  /// Appends what it can decipher to `plain`. A client starts by receiving nothing.
  tl::expected<void, std::string> receive(std::string_view bytes, std::string& plain,
                                          std::string& wire);
  [[nodiscard]] bool established() const;
  // These two do nothing unless it is established.
  void send(std::string_view plain, std::string& wire);
  void close(std::string& wire);

  /// What OpenSSL reads and writes during one call.
  struct Ends {
    std::string_view incoming;
    std::string* outgoing = nullptr;
  };

 private:
  ssl_st* ssl_;
  Ends ends_;
  bool failed_ = false;
};

}  // namespace riposte
