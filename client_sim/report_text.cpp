#include "client_sim/report_text.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <span>
#include <utility>

#include "config/exit_status.hpp"
#include "text/text.hpp"

namespace riposte::sim {
namespace {

constexpr std::size_t longest_history = 60;

std::string in_words(const Latencies& times) {
  const auto median = times.quantile(0.5);
  if (!median) return "none measured";
  return fmt::format("p50 {:.1f} ms, p99 {:.1f} ms", *median, times.quantile(0.99).value_or(0));
}

std::string in_words(const SeenHits& hits) {
  if (hits.total() + hits.excused() + hits.unseen == 0) return "none that bots can judge";
  return fmt::format(
      "{} of {} confirmed: {:.1f}%, or {:.1f}% before {} excuses; {} more were not seen",
      hits.confirmed, hits.total(), 100 * hits.share_confirmed().value_or(0),
      100 * hits.share_before_excuses().value_or(0), hits.excused(), hits.unseen);
}

std::string sparkline(std::span<const double> values) {
  constexpr std::array<std::string_view, 8> bars{"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  const double most = values.empty() ? 0 : std::ranges::max(values);
  std::string line;
  for (const double value : values)
    line += bars.at(most > 0 ? static_cast<std::size_t>(7 * value / most) : 0);
  return line;
}

std::string refusals_in_words(const Tally& all) {
  std::string words;
  for (const auto& [reason, count] : all.refusals)
    words += fmt::format("{}{} {}", words.empty() ? "" : ", ", reason, count);
  return words.empty() ? "none" : words;
}

}  // namespace

std::string progress_line(const Progress& progress) {
  const Tally& now = progress.latest;
  return fmt::format("{:>4} s  {:.0f}/{} clients  {} casts/s  {} hits/s  {} errors  cast {}",
                     progress.second, now.client_seconds(), progress.clients_wanted, now.casts,
                     now.hits, progress.errors, in_words(now.cast_latency));
}

std::string LiveView::draw(const Progress& progress, std::size_t columns) {
  constexpr std::size_t text_width = 44;
  const Tally& now = progress.latest;
  std::string out = erase();
  // Lines that are too long are cut, since one that wrapped could not be erased.
  out += fmt::format("\x1b[?7l\x1b[1m{} of {:.0f} s\x1b[0m; Ctrl-C ends it and reports\n",
                     progress.second, progress.duration.count());
  const auto row = [&](std::string_view name, std::optional<double> value,
                       const std::string& words) {
    std::vector<double>& history = histories_[name];
    history.push_back(value.value_or(0));
    if (history.size() > longest_history) history.erase(history.begin());
    const std::size_t shown = std::min(history.size(), columns - std::min(text_width + 1, columns));
    out += fmt::format("{:<14}{:<30}\x1b[36m{}\x1b[0m\n", name, words,
                       sparkline(std::span(history).last(shown)));
  };
  row("clients", now.client_seconds(),
      fmt::format("{:.0f} of {}", now.client_seconds(), progress.clients_wanted));
  row("cast latency", now.cast_latency.quantile(0.99), in_words(now.cast_latency));
  row("server tick", now.tick_time.quantile(0.99), in_words(now.tick_time));
  row("send delay", now.send_delay.quantile(0.99), in_words(now.send_delay));
  row("received", now.bytes_per_client_second(),
      fmt::format("{:.1f} kB/s each", now.bytes_per_client_second().value_or(0) / 1000));
  row("seen hits", now.share_confirmed(),
      fmt::format("{} of {}; {} with excused", now.seen().confirmed, now.seen().total(),
                  now.seen().total() + now.seen().excused()));
  row("errors", static_cast<double>(now.errors()), fmt::format("{} so far", progress.errors));
  lines_ = histories_.size() + 1;
  return out + "\x1b[?7h";
}

std::string LiveView::erase() {
  return lines_ == 0 ? "" : fmt::format("\r\x1b[{}A\x1b[J", std::exchange(lines_, 0));
}

std::string objections(const Report& report) {
  if (!report.doubts.empty()) return printable(fmt::format("{}", fmt::join(report.doubts, "; ")));
  std::string text;
  for (const Check& check : report.checks()) {
    if (check.holds()) continue;
    const Measure& measure = *check.measure;
    text += fmt::format("{}{} is {}, and must be at {} {}", text.empty() ? "" : "; ", measure.name,
                        measure.in_words(check.value), measure.is_least() ? "least" : "most",
                        measure.in_words(check.limit));
  }
  return text;
}

std::vector<std::pair<std::string, std::string>> figures_in_words(const Report& report) {
  const Tally all = report.timeline.total();
  std::vector<std::pair<std::string, std::string>> rows{
      {"clients",
       fmt::format("{} of {} connected, for {:.1f} s{}", all.connected, report.clients,
                   report.elapsed.count(), report.interrupted ? ", until interrupted" : "")},
      {"casts", std::to_string(all.casts)},
      {"refused", refusals_in_words(all)},
      {"hits", std::to_string(all.hits)},
      {"kills", std::to_string(all.kills)},
      {"seen hits", in_words(all.seen())}};
  for (std::size_t kind = 0; kind < strike_kind_names.size(); ++kind) {
    const SeenHits& hits = all.seen_by_kind.at(kind);
    if (hits.total() > 0 && hits.total() < all.seen().total())
      rows.emplace_back("", fmt::format("{}: {}", strike_kind_names.at(kind), in_words(hits)));
  }
  rows.insert(rows.end(),
              {{"cast latency", in_words(all.cast_latency)},
               {"input latency", in_words(all.input_latency)},
               {"join latency", in_words(all.join_latency)},
               {"server tick", in_words(all.tick_time)},
               {"received", fmt::format("{:.1f} kB/s for each client",
                                        all.bytes_per_client_second().value_or(0) / 1000)},
               {"errors", std::to_string(all.errors())}});
  for (const auto& [reason, failure] : all.failures)
    rows.emplace_back(
        "", printable(fmt::format("{} {}: {}", failure.count, reason, failure.first_detail)));
  const auto add_if = [&](bool wanted, const char* label, std::string words) {
    if (wanted) rows.emplace_back(label, std::move(words));
  };
  add_if(all.updates_on_lane > 0, "on UDP",
         fmt::format("{:.1f}% of updates", 100 * all.share_on_lane().value_or(0)));
  add_if(all.joins > all.connected, "joins", std::to_string(all.joins));
  add_if(all.resumes > 0, "resumes", std::to_string(all.resumes));
  add_if(all.moves > 0, "moves", std::to_string(all.moves));
  add_if(all.moves > 0, "their pause", in_words(all.move_pause));
  add_if(all.slow_readers_dropped > 0, "slow readers",
         fmt::format("{} dropped", all.slow_readers_dropped));
  add_if(all.honest_flagged > 0, "honest bots",
         fmt::format("flagged {} times", all.honest_flagged));
  add_if(all.match_ends > 0, "matches",
         fmt::format("bots played to the end {} times", all.match_ends));
  add_if(all.stuck > 0, "stuck", fmt::format("{} times", all.stuck));
  add_if(!all.cheats.empty(), "cheats",
         fmt::format("{} of {} landed; cheaters were warned {} times, and {} kicked",
                     all.all_cheats().landed, all.all_cheats().sent, all.cheaters_flagged,
                     all.cheaters_kicked));
  add_if(report.shard_count > 1, "shards",
         fmt::format("{} of {}", fmt::join(report.shards, ", "), report.shard_count));
  add_if(!report.trials.empty(), "capacity",
         fmt::format("{}{} clients", report.doubts.empty() ? "" : "at least ", report.capacity()));
  return rows;
}

std::string summary(const Report& report) {
  std::string text;
  for (const auto& [label, words] : figures_in_words(report))
    text += label.empty() ? fmt::format("  {}\n", words) : fmt::format("{:<14}{}\n", label, words);
  if (report.status() == exit_status::done) return text + "Passed.\n";
  return text + (report.doubts.empty() ? "Failed: " : "This run is invalid: ") +
         objections(report) + ".\n";
}

}  // namespace riposte::sim
