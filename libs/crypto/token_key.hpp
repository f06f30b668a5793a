// A key that signs or checks join tokens: a shared secret for HS256, or a P-256 key for ES256.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <tl/expected.hpp>
#include <vector>

struct evp_pkey_st;

namespace riposte {

class TokenKey {
 public:
  /// A key in PEM, or else a secret. An error reads on from the name of its source.
  static tl::expected<TokenKey, std::string> parse(std::string_view text);

  [[nodiscard]] std::string_view algorithm() const { return pair_ ? "ES256" : "HS256"; }
  /// A public key cannot.
  [[nodiscard]] bool can_sign() const { return can_sign_; }
  [[nodiscard]] std::string sign(std::string_view text) const;
  [[nodiscard]] bool has_signed(std::string_view text, std::string_view signature) const;
  /// Whether it was signed with this secret and a line break, as the secret's file has it.
  [[nodiscard]] bool has_signed_as_file(std::string_view text, std::string_view signature) const;

 private:
  std::string secret_;
  std::shared_ptr<evp_pkey_st> pair_;
  bool can_sign_ = true;
};

/// From the files of `--token-key` or RIPOSTE_TOKEN_KEY_FILE, and then from RIPOSTE_TOKEN_KEY.
tl::expected<std::vector<TokenKey>, std::string> read_token_keys(
    std::span<const std::string> files);
/// The first of those that can sign.
tl::expected<TokenKey, std::string> read_signing_key(std::span<const std::string> files);

}  // namespace riposte
