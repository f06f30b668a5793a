#include "client_sim/report_json.hpp"

#include <bit>
#include <cmath>

#include <nlohmann/json.hpp>

#include "base/match.hpp"
#include "config/exit_status.hpp"

namespace riposte::sim {
namespace {

using Json = nlohmann::ordered_json;

constexpr int raw_version = 1;
constexpr std::uint32_t most_shards = 10'000;

Json rounded(std::optional<double> value, double parts = 100) {
  return value ? Json(std::round(*value * parts) / parts) : nullptr;
}

Json percentiles_of(const Latencies& times) {
  return {{"p50", rounded(times.quantile(0.5))},
          {"p90", rounded(times.quantile(0.9))},
          {"p99", rounded(times.quantile(0.99))},
          {"max", rounded(times.quantile(1))}};
}

/// What is 0 or empty is left out.
Json raw_of(const Tally& tally) {
  Json raw = Json::object();
  for_each_sum(
      [&]<class Sum>(const char* name, const Sum& sum) {
        if constexpr (std::is_same_v<Sum, Latencies>) {
          if (!sum.counts.empty()) raw[name] = sum.counts;
        } else if (sum > 0) {
          raw[name] = sum;
        }
      },
      tally);
  for (const auto& [name, cheat] : tally.cheats) raw["cheats"][name] = {cheat.sent, cheat.landed};
  for (const auto& [reason, count] : tally.refusals) raw["refusals"][reason] = count;
  for (const auto& [reason, failure] : tally.failures)
    raw["failures"][reason] = {failure.count, failure.first_detail};
  return raw;
}

Tally tally_of(const Json& raw) {
  Tally tally;
  for_each_sum(
      [&]<class Sum>(const char* name, Sum& sum) {
        if constexpr (std::is_same_v<Sum, Latencies>) {
          sum.counts = raw.value(name, sum.counts);
        } else {
          sum = raw.value(name, sum);
        }
      },
      tally);
  // Release 1 judged only areas, and named their counts so.
  for_each_count(
      [&](const char* name, std::uint64_t& count) {
        count = raw.value(std::string("seen_") + name, count);
      },
      tally.seen_by_kind.front());
  const Json none = Json::object();
  const Json cheats = raw.value("cheats", none);
  for (const auto& cheat : cheats.items())
    tally.cheats[cheat.key()] = {cheat.value().at(0), cheat.value().at(1)};
  tally.refusals = raw.value("refusals", tally.refusals);
  const Json failures = raw.value("failures", none);
  for (const auto& failure : failures.items())
    tally.failures[failure.key()] = {failure.value().at(0), failure.value().at(1)};
  return tally;
}

Json figures_of(const SeenHits& hits) {
  return {{"seen_hits", hits.total()},
          {"seen_hits_confirmed", hits.confirmed},
          {"seen_hits_excused",
           {{"target_died", hits.target_died},
            {"target_teleported", hits.target_teleported},
            {"caster_interrupted", hits.caster_interrupted}}},
          {"unseen_hits", hits.unseen},
          {"confirmed_share", rounded(hits.share_confirmed(), 10'000)},
          {"confirmed_share_before_excuses", rounded(hits.share_before_excuses(), 10'000)}};
}

Json figures_of(const Tally& all) {
  Json errors = Json::object();
  for (const auto& [reason, failure] : all.failures) errors[reason] = failure.count;
  Json cheats = Json::object();
  for (const auto& [name, cheat] : all.cheats)
    cheats[name] = {{"sent", cheat.sent}, {"landed", cheat.landed}};
  Json figures{{"connected", all.connected},
               {"joins", all.joins},
               {"resumes", all.resumes},
               {"moves", all.moves},
               {"errors", all.errors()},
               {"errors_by_reason", errors},
               {"casts", all.casts},
               {"casts_started", all.casts_started},
               {"refusals_by_reason", all.refusals},
               {"hits", all.hits},
               {"kills", all.kills},
               {"match_ends", all.match_ends},
               {"honest_flagged", all.honest_flagged},
               {"stuck", all.stuck},
               {"cheats_sent", all.all_cheats().sent},
               {"cheats_landed", all.all_cheats().landed},
               {"cheats_by_kind", cheats},
               {"cheaters_kicked", all.cheaters_kicked},
               {"slow_readers_dropped", all.slow_readers_dropped},
               {"cast_latency_ms", percentiles_of(all.cast_latency)},
               {"input_latency_ms", percentiles_of(all.input_latency)},
               {"join_latency_ms", percentiles_of(all.join_latency)},
               {"move_pause_ms", percentiles_of(all.move_pause)},
               {"tick_time_ms", percentiles_of(all.tick_time)},
               {"send_delay_ms", percentiles_of(all.send_delay)},
               {"udp_share", rounded(all.share_on_lane().value_or(0), 1000)},
               {"bytes_per_client_s", std::llround(all.bytes_per_client_second().value_or(0))}};
  figures.update(figures_of(all.seen()));
  for (std::size_t kind = 0; kind < strike_kind_names.size(); ++kind)
    figures["by_strike"][std::string(strike_kind_names.at(kind))] =
        figures_of(all.seen_by_kind.at(kind));
  return figures;
}

Json raw_of(const Report& report) {
  Json intervals = Json::array();
  for (const Tally& tally : report.timeline.intervals) intervals.push_back(raw_of(tally));
  return {{"version", raw_version},
          {"shape", report.shape},
          {"merged", report.merged},
          {"limits", report.thresholds.limits},
          {"warm_up_ms", report.thresholds.warm_up.count()},
          {"interval_s", report.timeline.interval_seconds},
          {"intervals", intervals}};
}

}  // namespace

std::string to_json(const Report& report) {
  Json json{{"passed", report.status() == exit_status::done},
            {"valid", report.doubts.empty()},
            {"invalid_because", report.doubts},
            {"interrupted", report.interrupted},
            {"run",
             {{"name", report.name},
              {"id", report.run_id},
              {"start", report.start},
              {"shards", report.shards},
              {"shard_count", report.shard_count}}},
            {"duration_s", rounded(report.elapsed.count())},
            {"clients", report.clients}};
  json.update(figures_of(report.timeline.total()));
  for (const Check& check : report.checks()) {
    json["thresholds"][std::string(check.measure->name)] = {
        {"limit", check.limit}, {"value", rounded(check.value, 10'000)}, {"holds", check.holds()}};
  }
  if (!report.trials.empty()) json["capacity"] = report.capacity();
  for (const auto& [clients, status, why] : report.trials)
    json["trials"].push_back(
        {{"clients", clients}, {"passed", status == exit_status::done}, {"why", why}});

  // The raw part is for programs, and would take a line for each number.
  const auto text_of = [](const Json& part, int indent) {
    return part.dump(indent, ' ', false, Json::error_handler_t::replace);
  };
  std::string text = text_of(json, 2);
  text.resize(text.size() - 2);
  return text + ",\n  \"raw\": " + text_of(raw_of(report), -1) + "\n}\n";
}

tl::expected<Report, std::string> from_json(std::string_view text) {
  try {
    const Json json = Json::parse(text);
    const Json& run = json.at("run");
    const Json& raw = json.at("raw");
    if (raw.at("version") != raw_version)
      return tl::unexpected<std::string>("was written by a later release");
    Report report{
        run.at("name"),        run.at("id"),          run.at("start"),
        raw.at("shape"),       run.at("shard_count"), run.at("shards"),
        raw.at("merged"),      json.at("clients"),    Seconds(json.at("duration_s").get<double>()),
        json.at("interrupted")};
    report.doubts = json.at("invalid_because");
    report.thresholds.limits = raw.at("limits");
    report.thresholds.warm_up = std::chrono::milliseconds(raw.at("warm_up_ms").get<std::int32_t>());
    report.timeline.interval_seconds = raw.at("interval_s").get<std::uint32_t>();
    for (const Json& interval : raw.at("intervals"))
      report.timeline.intervals.push_back(tally_of(interval));
    if (std::has_single_bit(report.timeline.interval_seconds) && report.shard_count <= most_shards)
      return report;
    return tl::unexpected<std::string>(
        "is not a report of riposte-sim's: its shards or intervals make no sense");
  } catch (const Json::exception& error) {
    const std::string_view what = error.what();
    return tl::unexpected("is not a report of riposte-sim's: " +
                          std::string(what.substr(what.find(']') + 2)));
  }
}

}  // namespace riposte::sim
