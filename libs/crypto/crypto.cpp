#include "crypto/crypto.hpp"

#include <openssl/crypto.h>
#include <openssl/err.h>
#include <openssl/rand.h>
#include <openssl/sha.h>

#include "base/assert.hpp"
#include "text/text.hpp"

namespace riposte {

std::string random_bytes(std::size_t count) {
  std::string bytes(count, '\0');
  RIPOSTE_ASSERT(RAND_bytes(bytes_in(bytes), static_cast<int>(count)) == 1);
  return bytes;
}

std::string sha256(std::string_view bytes) {
  std::string digest(SHA256_DIGEST_LENGTH, '\0');
  RIPOSTE_ASSERT(SHA256(bytes_of(bytes), bytes.size(), bytes_in(digest)) != nullptr);
  return digest;
}

bool same_secret(std::string_view first, std::string_view second) {
  return CRYPTO_memcmp(sha256(first).data(), sha256(second).data(), SHA256_DIGEST_LENGTH) == 0;
}

std::string take_openssl_error() {
  const unsigned long error = ERR_get_error();
  ERR_clear_error();
  if (ERR_SYSTEM_ERROR(error)) return system_message(ERR_GET_REASON(error));
  const char* reason = ERR_reason_error_string(error);
  return reason != nullptr ? reason : "unknown error";
}

}  // namespace riposte
