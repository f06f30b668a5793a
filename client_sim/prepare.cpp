#include "client_sim/prepare.hpp"

#include <boost/asio/ip/address.hpp>

#include <fmt/format.h>

#include "crypto/secrets.hpp"
#include "text/text.hpp"
#include "transport/address.hpp"
#include "transport/tls.hpp"

namespace riposte::sim {
namespace {

using Checked = tl::expected<void, std::string>;

Checked blame(std::string_view flag, std::string_view words) {
  return tl::unexpected(fmt::format("{}: {}", flag, words));
}

Checked take_seats(Plan& plan, const std::string& file) {
  if (file.empty()) return {};
  auto seats = read_seats(file);
  if (!seats) return blame("--tokens", seats.error());
  plan.seats = std::move(*seats);
  if (plan.seats.size() >= plan.seats_needed()) return {};
  return blame("--tokens", fmt::format("holds {}, and {} --clients need {}", plan.seats.size(),
                                       plan.most_clients(), plan.seats_needed()));
}

Checked take_token_key(Plan& plan, const std::vector<std::string>& files) {
  if (const auto keys = read_token_keys(files); keys && keys->empty()) return {};
  const auto key = read_signing_key(files);
  if (!key) return tl::unexpected(key.error());
  plan.token_key = *key;
  return {};
}

Checked check_connections(const Plan& plan) {
  if (plan.connect.tls) {
    if (const auto tls = client_tls(plan.connect.tls->authorities); !tls)
      return blame("--tls-ca", tls.error());
  }
  if (plan.addresses.empty()) return blame("--connect", "must name a server");
  for (const std::string& address : plan.addresses) {
    if (const auto parsed = parse_server_address(address, true); !parsed)
      return blame("--connect", parsed.error());
  }
  for (const std::string& source : plan.sources) {
    boost::system::error_code error;
    static_cast<void>(boost::asio::ip::make_address(source, error));
    if (error) return blame("--source", in_quotes(source) + " is not an IP address");
  }
  return {};
}

Checked check_load(const Plan& plan) {
  if (plan.most_clients() == 0 || plan.duration() <= Duration{})
    return blame("stage", "the plan must have some clients for some time");
  if (plan.cheaters > plan.most_clients())
    return blame("--cheaters", "must be at most --clients, which counts them");
  if (plan.storm_interval <= Duration{}) return blame("storm_interval", "must be more than 0");
  if (plan.thresholds.warm_up >= plan.duration())
    return blame("--warm-up", "must be shorter than the run");
  return {};
}

}  // namespace

tl::expected<void, std::string> prepare(Plan& plan, const PlanFiles& files) {
  return check_connections(plan)
      .and_then([&] { return check_load(plan); })
      .and_then([&] { return take_seats(plan, files.seats); })
      .and_then([&] { return take_token_key(plan, files.token_keys); });
}

}  // namespace riposte::sim
