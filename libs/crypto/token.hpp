// A join token: a JWT, as in RFC 7519, by which a backend vouches for a player.
#pragma once

#include <map>
#include <optional>

#include "crypto/token_key.hpp"

namespace riposte {

struct Claims {
  std::string player;  ///< `sub`
  std::string room;
  std::string name;
  std::string team;
  std::string archetype;
  std::map<std::string, double> attributes;
  // In seconds since 1970.
  double expires = 0;
  std::optional<double> issued;
};

double seconds_since_1970();

std::string mint_token(const Claims& claims, const TokenKey& key);

/// An error reads on from "the token", and repeats nothing that is not signed.
tl::expected<Claims, std::string> check_token(std::string_view token,
                                              std::span<const TokenKey> keys, double now);

}  // namespace riposte
