#include "client_sim/report.hpp"

#include <cmath>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "common/text.hpp"

namespace riposte::sim {
namespace {

/// A tester that sends half of its inputs later than this is the bottleneck.
constexpr double max_median_send_delay_ms = 100;

std::string in_words(const Latencies& latencies) {
  const auto median = latencies.quantile(0.5);
  if (!median) return "none measured";
  return fmt::format("p50 {:.1f} ms, p99 {:.1f} ms", *median, latencies.quantile(0.99).value_or(0));
}

nlohmann::ordered_json in_json(const Latencies& latencies) {
  const auto rounded = [&](double share) {
    const auto time = latencies.quantile(share);
    return time ? nlohmann::ordered_json(std::round(*time * 100) / 100) : nullptr;
  };
  return {{"p50", rounded(0.5)}, {"p99", rounded(0.99)}, {"max", rounded(1)}};
}

double share_on_lane(const Report& report) {
  return static_cast<double>(report.updates_on_lane) /
         static_cast<double>(std::max<std::uint64_t>(report.updates, 1));
}

double bytes_per_client_second(const Report& report) {
  return report.client_time > Seconds{}
             ? static_cast<double>(report.bytes) / report.client_time.count()
             : 0;
}

}  // namespace

void Report::fail(const std::string& reason, const std::string& detail) {
  ++failures.try_emplace(reason, Failures{0, detail}).first->second.count;
}

std::uint64_t Report::errors() const {
  std::uint64_t total = 0;
  for (const auto& [reason, failure] : failures) total += failure.count;
  return total;
}

Cheats Report::all_cheats() const {
  Cheats all;
  for (const auto& [name, cheat] : cheats) all = {all.sent + cheat.sent, all.landed + cheat.landed};
  return all;
}

bool Report::valid() const {
  return !too_short && send_delay.quantile(0.5).value_or(0) <= max_median_send_delay_ms;
}

std::string progress_line(const Report& report) {
  return fmt::format("{:4.0f} s  connected {}/{}  casts {}  hits {}  errors {}  latency {}",
                     report.elapsed.count(), report.connected, report.clients, report.casts,
                     report.hits, report.errors(), in_words(report.cast_latency));
}

std::string summary(const Report& report) {
  std::string refused;
  for (const auto& [reason, count] : report.refusals) {
    refused += fmt::format("{}{} {}", refused.empty() ? "" : ", ", reason, count);
  }
  std::string text = fmt::format(
      "clients       {} of {} connected, for {:.1f} s\n"
      "casts         {}\n"
      "refused       {}\n"
      "hits          {}\n"
      "kills         {}\n"
      "seen hits     {} of {} confirmed\n"
      "cast latency  {}\n"
      "received      {:.1f} kB/s for each client\n"
      "errors        {}\n",
      report.connected, report.clients, report.elapsed.count(), report.casts,
      refused.empty() ? "none" : refused, report.hits, report.kills, report.seen.confirmed,
      report.seen.total(), in_words(report.cast_latency), bytes_per_client_second(report) / 1000,
      report.errors());
  for (const auto& [reason, failure] : report.failures) {
    text += fmt::format("  {} {}: {}\n", failure.count, reason, printable(failure.first_detail));
  }
  if (report.updates_on_lane > 0)
    text += fmt::format("on UDP        {:.1f}% of updates\n", 100 * share_on_lane(report));
  if (report.resumes > 0) text += fmt::format("resumes       {}\n", report.resumes);
  if (report.honest_flagged > 0)
    text += fmt::format("honest bots   flagged {} times\n", report.honest_flagged);
  if (!report.cheats.empty()) {
    text +=
        fmt::format("cheats        {} of {} landed; cheaters were warned {} times, and {} kicked\n",
                    report.all_cheats().landed, report.all_cheats().sent, report.cheaters_flagged,
                    report.cheaters_kicked);
  }
  if (report.too_short) {
    text += "This run is invalid: it was too short to start every client.\n";
  } else if (!report.valid()) {
    text +=
        fmt::format("This run is invalid: the tester itself sent late ({}). Use fewer clients.\n",
                    in_words(report.send_delay));
  }
  return text;
}

std::string to_json(const Report& report) {
  auto errors = nlohmann::ordered_json::object();
  for (const auto& [reason, failure] : report.failures) errors[reason] = failure.count;
  auto cheats = nlohmann::ordered_json::object();
  for (const auto& [name, cheat] : report.cheats)
    cheats[name] = {{"sent", cheat.sent}, {"landed", cheat.landed}};
  const nlohmann::ordered_json json{
      {"valid", report.valid()},
      {"clients", report.clients},
      {"connected", report.connected},
      {"resumes", report.resumes},
      {"duration_s", std::round(report.elapsed.count() * 100) / 100},
      {"errors", report.errors()},
      {"errors_by_reason", errors},
      {"casts", report.casts},
      {"refusals_by_reason", report.refusals},
      {"hits", report.hits},
      {"kills", report.kills},
      {"seen_hits", report.seen.total()},
      {"seen_hits_confirmed", report.seen.confirmed},
      {"seen_hits_excused",
       {{"target_died", report.seen.target_died},
        {"target_teleported", report.seen.target_teleported},
        {"caster_interrupted", report.seen.caster_interrupted}}},
      {"honest_flagged", report.honest_flagged},
      {"cheats_sent", report.all_cheats().sent},
      {"cheats_landed", report.all_cheats().landed},
      {"cheats_by_kind", cheats},
      {"cheaters_kicked", report.cheaters_kicked},
      {"cast_latency_ms", in_json(report.cast_latency)},
      {"send_delay_ms", in_json(report.send_delay)},
      {"udp_share", std::round(share_on_lane(report) * 1000) / 1000},
      {"bytes_per_client_s", std::llround(bytes_per_client_second(report))}};
  return json.dump(2) + "\n";
}

}  // namespace riposte::sim
