#include "net/credentials.hpp"

#include <algorithm>

#include "crypto/secrets.hpp"

namespace riposte {
namespace {

constexpr std::size_t least_admin_key_bytes = 16;

tl::expected<std::vector<std::string>, std::string> read_admin_keys(
    std::span<const std::string> files) {
  const auto secrets = read_secrets("--admin-key", files, "RIPOSTE_ADMIN_KEY");
  if (!secrets) return tl::unexpected(secrets.error());
  std::vector<std::string> keys;
  for (const Secret& secret : *secrets) {
    const bool fits_a_header = std::ranges::all_of(
        secret.text, [](char letter) { return ' ' <= letter && letter <= '~'; });
    if (secret.text.size() < least_admin_key_bytes || !fits_a_header)
      return tl::unexpected(
          secret.source +
          ": must be one line of at least 16 ASCII characters; `openssl rand -hex 32` makes one");
    keys.push_back(secret.text);
  }
  return keys;
}

}  // namespace

tl::expected<void, std::string> CredentialStore::load() {
  auto token_keys = read_token_keys(files_.token_keys);
  if (!token_keys) return tl::unexpected(token_keys.error());
  auto admin_keys = read_admin_keys(files_.admin_keys);
  if (!admin_keys) return tl::unexpected(admin_keys.error());
  auto tls = files_.tls_certificates.empty()
                 ? TlsContext()
                 : server_tls(files_.tls_certificates,
                              files_.tls_key.empty() ? files_.tls_certificates : files_.tls_key);
  if (!tls) return tl::unexpected(tls.error());

  auto loaded = std::make_shared<const Credentials>(
      Credentials{std::move(*token_keys), std::move(*admin_keys), std::move(*tls)});
  const std::scoped_lock lock(mutex_);
  current_.swap(loaded);
  return {};
}

std::shared_ptr<const Credentials> CredentialStore::current() const {
  const std::scoped_lock lock(mutex_);
  return current_;
}

}  // namespace riposte
