#include "client_sim/tally.hpp"

namespace riposte::sim {
namespace {

std::optional<double> ratio(std::uint64_t part, double whole) {
  return whole > 0 ? std::optional(static_cast<double>(part) / whole) : std::nullopt;
}

}  // namespace

void Tally::fail(const std::string& reason, const std::string& detail) {
  ++failures.try_emplace(reason, Failures{0, detail}).first->second.count;
}

Tally& Tally::operator+=(const Tally& other) {
  for_each_sum([](const char*, auto& sum, const auto& more) { sum += more; }, *this, other);
  for (const auto& [name, more] : other.cheats) {
    cheats[name].sent += more.sent;
    cheats[name].landed += more.landed;
  }
  for (const auto& [reason, count] : other.refusals) refusals[reason] += count;
  for (const auto& [reason, more] : other.failures)
    failures.try_emplace(reason, Failures{0, more.first_detail}).first->second.count += more.count;
  return *this;
}

std::uint64_t Tally::errors() const {
  std::uint64_t total = 0;
  for (const auto& [reason, failure] : failures) total += failure.count;
  return total;
}

Cheats Tally::all_cheats() const {
  Cheats all;
  for (const auto& [name, cheat] : cheats) all = {all.sent + cheat.sent, all.landed + cheat.landed};
  return all;
}

std::optional<double> Tally::bytes_per_client_second() const {
  return ratio(bytes, client_seconds());
}

SeenHits Tally::seen() const {
  SeenHits all;
  for (const SeenHits& kind : seen_by_kind)
    for_each_count([](const char*, auto& sum, auto more) { sum += more; }, all, kind);
  return all;
}

std::optional<double> SeenHits::share_confirmed() const {
  return ratio(confirmed, static_cast<double>(total()));
}

std::optional<double> SeenHits::share_before_excuses() const {
  return ratio(confirmed, static_cast<double>(total() + excused()));
}

std::optional<double> Tally::share_on_lane() const {
  return ratio(updates_on_lane, static_cast<double>(updates));
}

}  // namespace riposte::sim
