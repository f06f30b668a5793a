#include "crypto/token.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <nlohmann/json.hpp>

#include "text/base64.hpp"

namespace riposte {
namespace {

using Json = nlohmann::json;

/// A backend's clock may be a little ahead of ours, and its new tokens must still work.
constexpr double clock_leeway = 30;
/// Past the year 5000. Milliseconds, given by mistake, would make a token last for ever.
constexpr double latest_expiry = 1e11;

std::string encode_part(const Json& part) {
  return to_base64_url(part.dump(-1, ' ', false, Json::error_handler_t::replace));
}

/// No object, unless it is sound.
Json decode_part(std::string_view part) {
  return Json::parse(from_base64(part).value_or(""), nullptr, false);
}

/// Reads the claims, and keeps the first problem. A null is as good as nothing.
class ClaimReader {
 public:
  explicit ClaimReader(const Json& claims) : claims_(claims) {}

  [[nodiscard]] const Json& operator[](const char* key) const {
    static const Json nothing;
    const auto found = claims_.find(key);
    return found == claims_.end() ? nothing : *found;
  }

  /// Many backends number their players.
  std::string text(const char* key) {
    const Json& value = (*this)[key];
    if (value.is_string()) return value;
    if (value.is_number_integer()) return value.dump();
    require(value.is_null(), fmt::format("has a \"{}\" that is not text", key));
    return "";
  }

  std::optional<double> time(const char* key) {
    const Json& value = (*this)[key];
    const bool fits = value.is_number() && std::abs(value.get<double>()) < latest_expiry;
    require(fits || value.is_null(),
            fmt::format("has an \"{}\" that is not in seconds since 1970", key));
    return fits ? std::optional(value.get<double>()) : std::nullopt;
  }

  std::map<std::string, double> numbers(const char* key) {
    const Json& table = (*this)[key];
    const bool fits = table.is_object() && std::ranges::all_of(table, [](const Json& value) {
                        return value.is_number();
                      });
    // Lua and PHP write an empty table as a list.
    require(fits || table.empty(), fmt::format("has \"{}\" that are not names with numbers", key));
    return fits ? table.get<std::map<std::string, double>>() : std::map<std::string, double>{};
  }

  void require(bool holds, std::string otherwise) {
    if (!holds && problem.empty()) problem = std::move(otherwise);
  }

  std::string problem;

 private:
  const Json& claims_;
};

tl::expected<Claims, std::string> read_claims(const Json& payload, double now) {
  ClaimReader in(payload);
  const std::optional<double> expires = in.time("exp");
  Claims claims{in.text("sub"),      in.text("room"),      in.text("name"),
                in.text("team"),     in.text("archetype"), in.numbers("attributes"),
                expires.value_or(0), in.time("iat")};
  in.require(expires.has_value(), "has no \"exp\"");
  in.require(now < claims.expires, fmt::format("expired {:.0f} s ago", now - claims.expires));
  const double starts = std::max(in.time("nbf").value_or(0), claims.issued.value_or(0));
  in.require(starts <= now + clock_leeway,
             fmt::format("is not valid for another {:.0f} s", starts - now));
  in.require(!claims.player.empty(), "has no \"sub\", which names the player");
  in.require(!claims.room.empty(), "has no \"room\"");
  const Json& audience = in["aud"];
  in.require(audience.is_null() ||
                 std::ranges::any_of(audience, [](const Json& name) { return name == "riposte"; }),
             R"(has an "aud" other than "riposte")");
  if (!in.problem.empty()) return tl::unexpected(in.problem);
  return claims;
}

}  // namespace

double seconds_since_1970() {
  return std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
}

std::string mint_token(const Claims& claims, const TokenKey& key) {
  Json payload{{"sub", claims.player},
               {"room", claims.room},
               {"exp", std::llround(std::ceil(claims.expires))}};
  if (claims.issued) payload["iat"] = std::llround(std::floor(*claims.issued));
  if (!claims.name.empty()) payload["name"] = claims.name;
  if (!claims.team.empty()) payload["team"] = claims.team;
  if (!claims.archetype.empty()) payload["archetype"] = claims.archetype;
  if (!claims.attributes.empty()) payload["attributes"] = claims.attributes;
  const std::string text =
      encode_part({{"alg", key.algorithm()}, {"typ", "JWT"}}) + '.' + encode_part(payload);
  return text + '.' + to_base64_url(key.sign(text));
}

tl::expected<Claims, std::string> check_token(std::string_view token,
                                              std::span<const TokenKey> keys, double now) {
  const auto refuse = [](const char* why) { return tl::unexpected<std::string>(why); };
  // One that was read from a file or a command's output often ends with a line break.
  token = token.substr(0, token.find_last_not_of(" \t\r\n") + 1);
  if (std::ranges::count(token, '.') != 2) return refuse("is not a JWT of three parts");
  const std::string_view text = token.substr(0, token.rfind('.'));
  const Json header = decode_part(text.substr(0, text.find('.')));
  if (!header.is_object()) return refuse("has a header that is not a JSON object");
  const Json& algorithm = ClaimReader(header)["alg"];
  if (algorithm != "HS256" && algorithm != "ES256")
    return refuse("is not signed with HS256 or ES256");
  if (header.contains("crit")) return refuse("has a \"crit\" extension that this server lacks");

  // The key decides the algorithm, so that a public key can never serve as a secret.
  const std::string signature = from_base64(token.substr(text.size() + 1)).value_or("");
  if (std::ranges::none_of(keys, [&](const TokenKey& key) {
        return algorithm.get<std::string>() == key.algorithm() && key.has_signed(text, signature);
      })) {
    const bool as_file = std::ranges::any_of(
        keys, [&](const TokenKey& key) { return key.has_signed_as_file(text, signature); });
    return refuse(
        as_file ? "is signed with the key's file as it is; leave out the line break at its end"
                : "is not signed by any of this server's keys");
  }
  const Json payload = decode_part(text.substr(text.find('.') + 1));
  if (!payload.is_object()) return refuse("has claims that are not a JSON object");
  return read_claims(payload, now);
}

}  // namespace riposte
