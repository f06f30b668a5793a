// What the server knows its players and its backend by, and what it shows them of itself.
#pragma once

#include <mutex>

#include "crypto/token_key.hpp"
#include "transport/tls.hpp"

namespace riposte {

struct CredentialFiles {
  std::vector<std::string> token_keys;
  std::vector<std::string> admin_keys;
  std::string tls_certificates;
  std::string tls_key;
};

struct Credentials {
  std::vector<TokenKey> token_keys;
  std::vector<std::string> admin_keys;
  TlsContext tls;  ///< Null for none.
};

/// Any thread can call it.
class CredentialStore {
 public:
  explicit CredentialStore(CredentialFiles files) : files_(std::move(files)) {}

  /// Reads the files and the environment. If any is unusable, all stay as they were.
  tl::expected<void, std::string> load();
  [[nodiscard]] std::shared_ptr<const Credentials> current() const;

 private:
  CredentialFiles files_;
  mutable std::mutex mutex_;
  std::shared_ptr<const Credentials> current_;
};

}  // namespace riposte
