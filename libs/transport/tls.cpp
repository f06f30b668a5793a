#include "transport/tls.hpp"

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include <array>

#include "base/assert.hpp"
#include "crypto/crypto.hpp"
#include "text/text.hpp"

namespace riposte {
namespace {

TlsContext new_context(const SSL_METHOD* method) {
  TlsContext context(SSL_CTX_new(method), SSL_CTX_free);
  RIPOSTE_ASSERT(context);
  SSL_CTX_set_min_proto_version(context.get(), TLS1_2_VERSION);
  SSL_CTX_set_options(context.get(), SSL_OP_NO_RENEGOTIATION | SSL_OP_NO_TICKET);
  SSL_CTX_set_num_tickets(context.get(), 0);
  SSL_CTX_set_session_cache_mode(context.get(), SSL_SESS_CACHE_OFF);
  SSL_CTX_set_mode(context.get(), SSL_MODE_RELEASE_BUFFERS);
  SSL_CTX_set_default_passwd_cb(context.get(), [](char*, int, int, void*) { return -1; });
  return context;
}

int read_incoming(BIO* bio, char* into, std::size_t room, std::size_t* size) {
  std::string_view& incoming = static_cast<TlsStream::Ends*>(BIO_get_data(bio))->incoming;
  BIO_clear_retry_flags(bio);
  *size = incoming.copy(into, room);
  incoming.remove_prefix(*size);
  if (*size == 0) BIO_set_retry_read(bio);
  return *size > 0 ? 1 : 0;
}

int write_outgoing(BIO* bio, const char* bytes, std::size_t size, std::size_t* written) {
  static_cast<TlsStream::Ends*>(BIO_get_data(bio))->outgoing->append(bytes, *written = size);
  return 1;
}

/// Unlike OpenSSL's own memory BIO, it keeps no buffer for each connection.
const BIO_METHOD* ends_method() {
  static const BIO_METHOD* const method = [] {
    BIO_METHOD* made = BIO_meth_new(BIO_get_new_index() | BIO_TYPE_SOURCE_SINK, "ends");
    BIO_meth_set_read_ex(made, read_incoming);
    BIO_meth_set_write_ex(made, write_outgoing);
    BIO_meth_set_ctrl(
        made, [](BIO*, int command, long, void*) { return command == BIO_CTRL_FLUSH ? 1L : 0L; });
    return made;
  }();
  return method;
}

}  // namespace

tl::expected<TlsContext, std::string> server_tls(const std::string& certificates,
                                                 const std::string& key) {
  TlsContext context = new_context(TLS_server_method());
  if (SSL_CTX_use_certificate_chain_file(context.get(), certificates.c_str()) != 1)
    return tl::unexpected("--tls-cert takes a file of certificates in PEM: " +
                          take_openssl_error());
  if (SSL_CTX_use_PrivateKey_file(context.get(), key.c_str(), SSL_FILETYPE_PEM) != 1 ||
      SSL_CTX_check_private_key(context.get()) != 1)
    return tl::unexpected(
        "--tls-key takes a file with the certificate's private key, in PEM and with no "
        "passphrase: " +
        take_openssl_error());
  return context;
}

tl::expected<TlsContext, std::string> client_tls(const std::string& authorities) {
  TlsContext context = new_context(TLS_client_method());
  SSL_CTX_set_verify(context.get(), SSL_VERIFY_PEER, nullptr);
  const int loaded = authorities.empty()
                         ? SSL_CTX_set_default_verify_paths(context.get())
                         : SSL_CTX_load_verify_file(context.get(), authorities.c_str());
  if (loaded != 1)
    return tl::unexpected("cannot read certificates from " + in_quotes(authorities) + ": " +
                          take_openssl_error());
  return context;
}

TlsStream::TlsStream(const TlsContext& context) : ssl_(SSL_new(context.get())) {
  BIO* bio = BIO_new(ends_method());
  RIPOSTE_ASSERT(ssl_ != nullptr && bio != nullptr);
  BIO_set_data(bio, &ends_);
  BIO_set_init(bio, 1);
  SSL_set_bio(ssl_, bio, bio);
  SSL_set_accept_state(ssl_);
}

TlsStream::TlsStream(const TlsContext& context, const std::string& host) : TlsStream(context) {
  SSL_set_connect_state(ssl_);
  if (X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(ssl_), host.c_str()) == 1) return;
  failed_ = host.empty() || SSL_set1_host(ssl_, host.c_str()) != 1;
  SSL_set_tlsext_host_name(ssl_, host.c_str());
}

TlsStream::~TlsStream() { SSL_free(ssl_); }

tl::expected<void, std::string> TlsStream::receive(std::string_view bytes, std::string& plain,
                                                   std::string& wire) {
  if (failed_) return tl::unexpected<std::string>("it cannot go on");
  ends_ = {bytes, &wire};
  ERR_clear_error();
  static thread_local std::array<char, 16'384> record;
  for (std::size_t size = 0; SSL_read_ex(ssl_, record.data(), record.size(), &size) == 1;)
    plain.append(record.data(), size);
  const int error = SSL_get_error(ssl_, 0);
  if (error == SSL_ERROR_WANT_READ || error == SSL_ERROR_ZERO_RETURN) return {};

  failed_ = true;
  const long verdict = SSL_get_verify_result(ssl_);
  const std::string why = take_openssl_error();
  return tl::unexpected(verdict == X509_V_OK ? why
                                             : why + ": " + X509_verify_cert_error_string(verdict));
}

bool TlsStream::established() const { return !failed_ && SSL_is_init_finished(ssl_) == 1; }

void TlsStream::send(std::string_view plain, std::string& wire) {
  ends_ = {{}, &wire};
  std::size_t written = 0;
  if (!plain.empty() && established()) SSL_write_ex(ssl_, plain.data(), plain.size(), &written);
}

void TlsStream::close(std::string& wire) {
  ends_ = {{}, &wire};
  if (established()) SSL_shutdown(ssl_);
}

}  // namespace riposte
