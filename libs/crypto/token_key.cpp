#include "crypto/token_key.hpp"

#include <openssl/ec.h>
#include <openssl/err.h>
#include <openssl/hmac.h>
#include <openssl/pem.h>

#include <algorithm>
#include <array>

#include "base/assert.hpp"
#include "crypto/crypto.hpp"
#include "crypto/secrets.hpp"

namespace riposte {
namespace {

/// RFC 7518 asks for a secret as long as the hash. It is also the size of each half of a signature.
constexpr int key_bytes = 32;

using Signature = Owned<ECDSA_SIG, ECDSA_SIG_free>;
using Digesting = Owned<EVP_MD_CTX, EVP_MD_CTX_free>;

std::shared_ptr<EVP_PKEY> read_pem_key(std::string_view text, decltype(&PEM_read_bio_PUBKEY) read) {
  const Owned<BIO, BIO_free> source(BIO_new_mem_buf(text.data(), static_cast<int>(text.size())));
  const auto no_passphrase = [](char*, int, int, void*) { return -1; };
  EVP_PKEY* key = read(source.get(), nullptr, no_passphrase, nullptr);
  ERR_clear_error();
  return {key, EVP_PKEY_free};
}

bool is_p256(const EVP_PKEY& key) {
  std::array<char, 64> group{};
  const bool named = EVP_PKEY_get_group_name(&key, group.data(), group.size(), nullptr) == 1;
  ERR_clear_error();
  return named && std::string_view(group.data()) == SN_X9_62_prime256v1;
}

// A token holds a signature's two numbers side by side, and OpenSSL holds them in DER.

std::string side_by_side(const std::string& der) {
  const unsigned char* next = bytes_of(der);
  const Signature signature(d2i_ECDSA_SIG(nullptr, &next, std::ssize(der)));
  std::string both(std::size_t{2} * key_bytes, '\0');
  BN_bn2binpad(ECDSA_SIG_get0_r(signature.get()), bytes_in(both), key_bytes);
  BN_bn2binpad(ECDSA_SIG_get0_s(signature.get()), bytes_in(both) + key_bytes, key_bytes);
  return both;
}

std::string in_der(std::string_view both) {
  const Signature signature(ECDSA_SIG_new());
  ECDSA_SIG_set0(signature.get(), BN_bin2bn(bytes_of(both), key_bytes, nullptr),
                 BN_bin2bn(bytes_of(both) + key_bytes, key_bytes, nullptr));
  std::string der(static_cast<std::size_t>(i2d_ECDSA_SIG(signature.get(), nullptr)), '\0');
  unsigned char* next = bytes_in(der);
  i2d_ECDSA_SIG(signature.get(), &next);
  return der;
}

}  // namespace

tl::expected<TokenKey, std::string> TokenKey::parse(std::string_view text) {
  const auto refuse = [](const char* why) { return tl::unexpected<std::string>(why); };
  const auto holds = [&](std::string_view part) {
    return text.find(part) != std::string_view::npos;
  };
  TokenKey key;
  if (holds("-----BEGIN")) {
    if (text.find("-----END") != text.rfind("-----END") && !holds("EC PARAMETERS"))
      return refuse("holds several keys; give each a file of its own");
    key.pair_ = read_pem_key(text, PEM_read_bio_PrivateKey);
    key.can_sign_ = key.pair_ != nullptr;
    if (!key.pair_) key.pair_ = read_pem_key(text, PEM_read_bio_PUBKEY);
    if (!key.pair_)
      return refuse("is not a public key in PEM, or a private one with no passphrase");
    if (!is_p256(*key.pair_)) return refuse("is not a key on the curve P-256, which ES256 takes");
    return key;
  }
  // Taken for a shared secret, a public key would let anyone sign.
  const bool public_der =
      text.starts_with("MFkwEwYHKoZIzj0") || text.starts_with("\x30\x59\x30\x13\x06\x07");
  if (public_der || holds("\"kty\"") || holds("ssh-") || holds("ecdsa-sha2-"))
    return refuse("is a key in another form than PEM; convert it");
  if (text.size() < key_bytes)
    return refuse("is shorter than 32 bytes; `openssl rand -hex 32` makes a secret");
  // Random bytes can hold a line break. Text with one is two keys, or a wrapped one.
  const auto is_text = [](char letter) { return '\t' <= letter && letter <= '~'; };
  if (holds("\n") && std::ranges::all_of(text, is_text))
    return refuse("has several lines; give each secret one line, in a file of its own");
  key.secret_ = text;
  return key;
}

std::string TokenKey::sign(std::string_view text) const {
  if (!pair_) {
    std::string mac(key_bytes, '\0');
    RIPOSTE_ASSERT(HMAC(EVP_sha256(), secret_.data(), static_cast<int>(secret_.size()),
                        bytes_of(text), text.size(), bytes_in(mac), nullptr) != nullptr);
    return mac;
  }
  const Digesting context(EVP_MD_CTX_new());
  auto size = static_cast<std::size_t>(EVP_PKEY_get_size(pair_.get()));
  std::string der(size, '\0');
  RIPOSTE_ASSERT(EVP_DigestSignInit(context.get(), nullptr, EVP_sha256(), nullptr, pair_.get()) ==
                 1);
  RIPOSTE_ASSERT(EVP_DigestSign(context.get(), bytes_in(der), &size, bytes_of(text), text.size()) ==
                 1);
  return side_by_side(der);
}

bool TokenKey::has_signed(std::string_view text, std::string_view signature) const {
  if (!pair_) return same_secret(sign(text), signature);
  if (signature.size() != std::size_t{2} * key_bytes) return false;
  const Digesting context(EVP_MD_CTX_new());
  const std::string der = in_der(signature);
  const bool holds =
      EVP_DigestVerifyInit(context.get(), nullptr, EVP_sha256(), nullptr, pair_.get()) == 1 &&
      EVP_DigestVerify(context.get(), bytes_of(der), der.size(), bytes_of(text), text.size()) == 1;
  ERR_clear_error();
  return holds;
}

bool TokenKey::has_signed_as_file(std::string_view text, std::string_view signature) const {
  return !pair_ && std::ranges::any_of(std::array{"\n", "\r\n"}, [&](const char* line_break) {
    TokenKey whole = *this;
    whole.secret_ += line_break;
    return whole.has_signed(text, signature);
  });
}

tl::expected<std::vector<TokenKey>, std::string> read_token_keys(
    std::span<const std::string> files) {
  const auto secrets = read_secrets("--token-key", files, "RIPOSTE_TOKEN_KEY");
  if (!secrets) return tl::unexpected(secrets.error());
  std::vector<TokenKey> keys;
  for (const Secret& secret : *secrets) {
    auto key = TokenKey::parse(secret.text);
    if (!key) return tl::unexpected(secret.source + ": " + key.error());
    keys.push_back(std::move(*key));
  }
  return keys;
}

tl::expected<TokenKey, std::string> read_signing_key(std::span<const std::string> files) {
  const auto keys = read_token_keys(files);
  if (!keys) return tl::unexpected(keys.error());
  if (const auto key = std::ranges::find_if(*keys, &TokenKey::can_sign); key != keys->end())
    return *key;
  return tl::unexpected<std::string>(
      keys->empty() ? "there is no key: give --token-key FILE, or set RIPOSTE_TOKEN_KEY"
                    : "--token-key: a public key cannot sign; give the private one");
}

}  // namespace riposte
