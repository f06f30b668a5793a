#include "ops/metrics.hpp"

#include <prometheus/counter.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>

#include <algorithm>
#include <atomic>

#include "ops/process.hpp"
#include "wire/events.hpp"

namespace riposte::metrics {
namespace {

using prometheus::Counter;
using prometheus::Histogram;
using prometheus::MetricFamily;
using prometheus::MetricType;

/// Of those that a cast can get.
constexpr Refusal last_refusal = Refusal::not_allowed;
constexpr Outcome last_outcome = Outcome::evaded;

double in_seconds(std::chrono::nanoseconds time) {
  return std::chrono::duration<double>(time).count();
}

/// A counter for each of an enum's values. All are there from the start, since Prometheus cannot
/// see a rise from nothing.
template <class Enum>
class CounterBy {
 public:
  template <class Name>
  CounterBy(prometheus::Family<Counter>& family, const char* label, Enum first, Enum last,
            Name name)
      : counters_(static_cast<std::size_t>(last) + 1) {
    for (auto i = static_cast<std::size_t>(first); i < counters_.size(); ++i)
      counters_[i] = &family.Add({{label, std::string(name(static_cast<Enum>(i)))}});
  }

  void add(Enum value, std::size_t count = 1) {
    counters_.at(static_cast<std::size_t>(value))->Increment(static_cast<double>(count));
  }

 private:
  std::vector<Counter*> counters_;
};

class Instruments {
  prometheus::Registry registry_;

  prometheus::Family<Counter>& counters(const char* name, const char* help) {
    return prometheus::BuildCounter().Name(name).Help(help).Register(registry_);
  }
  prometheus::Family<Histogram>& histograms(const char* name, const char* help) {
    return prometheus::BuildHistogram().Name(name).Help(help).Register(registry_);
  }

  Histogram::BucketBoundaries tick_bounds_{0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01,
                                           0.016,  0.025,   0.033,  0.05,  0.1,    0.25};
  prometheus::Family<Histogram>& phases_ =
      histograms("riposte_tick_phase_seconds", "What each phase of a room's tick took.");
  prometheus::Family<Counter>& casts_ =
      counters("riposte_casts_total", "Casts that started, and those refused for each reason.");
  static constexpr auto own_name = [](auto value) { return name_of(value); };

 public:
  [[nodiscard]] std::vector<MetricFamily> collect() const { return registry_.Collect(); }

  Histogram& ticks =
      histograms("riposte_tick_seconds", "What a room's whole tick took.").Add({}, tick_bounds_);
  std::array<Histogram*, 4> phases{&phases_.Add({{"phase", "input"}}, tick_bounds_),
                                   &phases_.Add({{"phase", "step"}}, tick_bounds_),
                                   &phases_.Add({{"phase", "record"}}, tick_bounds_),
                                   &phases_.Add({{"phase", "send"}}, tick_bounds_)};
  Counter& overruns =
      counters("riposte_tick_overruns_total", "Ticks that took longer than their period.").Add({});
  Counter& skipped =
      counters("riposte_ticks_skipped_total", "Ticks that rooms gave up as too late.").Add({});
  Histogram& rewinds =
      histograms("riposte_rewind_seconds", "How far back each cast that named a moment was judged.")
          .Add({},
               Histogram::BucketBoundaries{0.025, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 1});
  Counter& started = casts_.Add({{"verdict", "started"}});
  CounterBy<Refusal> refused{casts_, "verdict", Refusal::unknown_entity, last_refusal, own_name};
  CounterBy<Outcome> outcomes{counters("riposte_hits_total", "Hits, by their outcome."), "outcome",
                              Outcome::landed, last_outcome, own_name};
  CounterBy<Offence> violations{counters("riposte_violations_total", "Offences against fair play."),
                                "offence", Offence::speed, Offence{offence_count - 1}, own_name};
  CounterBy<referee::Decision> rulings{
      counters("riposte_rulings_total", "Questions that referees have answered."), "verdict",
      referee::Decision::hit, referee::Decision::cannot_judge, own_name};
  CounterBy<v1::Farewell::Reason> drops{
      counters("riposte_drops_total", "Clients that were sent away, by their farewell's reason."),
      "reason", v1::Farewell::REASON_SHUTDOWN, v1::Farewell::Reason_MAX,
      [](v1::Farewell::Reason reason) { return wire::name_of(reason); }};
  CounterBy<FailureCause> failures{
      counters("riposte_rooms_failed_total", "Rooms that were stopped or set aside."), "cause",
      FailureCause::memory, FailureCause::recovery, own_name};
  Counter& script_failures =
      counters("riposte_script_failures_total",
               "Calls of scripts that have failed, at most one a tick for each handler.")
          .Add({});
  CounterBy<Refusal> limits{counters("riposte_crowd_limits_total",
                                     "Casts that lost hits, and ticks with too many contacts."),
                            "reason", Refusal::too_many_hits, Refusal::too_many_contacts, own_name};
};

Instruments& instruments() {
  static Instruments all;
  return all;
}

/// Every write adds to these, so threads each have a cache line of their own.
struct alignas(64) ByteCounts {
  std::array<std::atomic<std::uint64_t>, 4> by_traffic{};
};

std::array<ByteCounts, 64>& byte_counts() {
  static std::array<ByteCounts, 64> counts;
  return counts;
}

MetricFamily bytes_family() {
  MetricFamily family{"riposte_bytes_total",
                      "Bytes to and from players, without the headers of TCP and UDP.",
                      MetricType::Counter};
  for (std::size_t traffic = 0; traffic < 4; ++traffic) {
    prometheus::ClientMetric& metric = family.metric.emplace_back();
    metric.label = {{"direction", traffic % 2 == 0 ? "in" : "out"},
                    {"transport", traffic < 2 ? "tcp" : "udp"}};
    for (const ByteCounts& counts : byte_counts())
      metric.counter.value += static_cast<double>(counts.by_traffic.at(traffic));
  }
  return family;
}

MetricFamily single(const char* name, const char* help, auto value,
                    MetricType type = MetricType::Gauge) {
  MetricFamily family{name, help, type, {{}}};
  family.metric[0].gauge.value = family.metric[0].counter.value = static_cast<double>(value);
  return family;
}

}  // namespace

void time_phase(Phase phase, std::chrono::nanoseconds taken) {
  instruments().phases.at(static_cast<std::size_t>(phase))->Observe(in_seconds(taken));
}

void time_tick(std::chrono::nanoseconds taken, std::chrono::nanoseconds period) {
  instruments().ticks.Observe(in_seconds(taken));
  if (taken > period) instruments().overruns.Increment();
}

void count_skipped_ticks(std::int64_t ticks) {
  instruments().skipped.Increment(static_cast<double>(ticks));
}

void count_bytes(Traffic traffic, std::size_t bytes) {
  static std::atomic<std::size_t> threads = 0;
  static thread_local const std::size_t own = threads++ % byte_counts().size();
  byte_counts()
      .at(own)
      .by_traffic.at(static_cast<std::size_t>(traffic))
      .fetch_add(bytes, std::memory_order_relaxed);
}

void count_events(const Events& events, Tick tick, int tick_rate) {
  Instruments& all = instruments();
  // A crowd has tens of thousands of hits in a tick.
  std::array<std::size_t, static_cast<std::size_t>(last_outcome) + 1> hits{};
  for (const Event& event : events) {
    if (const auto* hit = std::get_if<Hit>(&event)) {
      ++hits.at(static_cast<std::size_t>(hit->outcome));
    } else if (const auto* started = std::get_if<CastStarted>(&event)) {
      all.started.Increment();
      const double ticks =
          static_cast<double>((tick - started->used.tick).count) - (started->used.fraction / 256.0);
      if (started->claimed) all.rewinds.Observe(std::max(ticks, 0.0) / tick_rate);
    } else if (const auto* refused = std::get_if<CastRefused>(&event)) {
      all.refused.add(refused->reason);
    } else if (const auto* limit = std::get_if<LimitReached>(&event)) {
      if (limit->reason == Refusal::too_many_hits || limit->reason == Refusal::too_many_contacts)
        all.limits.add(limit->reason);
    } else if (std::holds_alternative<ScriptFailed>(event)) {
      all.script_failures.Increment();
    } else if (const auto* violation = std::get_if<Violation>(&event)) {
      all.violations.add(violation->offence);
    }
  }
  for (std::size_t outcome = 0; outcome < hits.size(); ++outcome) {
    if (hits.at(outcome) > 0) all.outcomes.add(static_cast<Outcome>(outcome), hits.at(outcome));
  }
}

void count_refusal(Refusal reason) { instruments().refused.add(reason); }
void count_ruling(referee::Decision decision) { instruments().rulings.add(decision); }
void count_drop(v1::Farewell::Reason reason) { instruments().drops.add(reason); }
void count_failure(FailureCause cause) { instruments().failures.add(cause); }

std::string_view name_of(FailureCause cause) {
  constexpr std::array<std::string_view, 3> names{"memory", "error", "recovery"};
  return names.at(static_cast<std::size_t>(cause));
}

std::string scrape(const Levels& levels) {
  const Usage usage = read_usage();
  std::vector<MetricFamily> families = instruments().collect();
  families.insert(
      families.end(),
      {bytes_family(), single("riposte_rooms", "Open rooms.", levels.rooms),
       single("riposte_hung_rooms", "Rooms that have stopped ticking.", levels.hung_rooms),
       single("riposte_clients", "Players' connections.", levels.clients),
       single("riposte_players", "Players, with those who may resume.", levels.players),
       single("riposte_entities", "Entities in all rooms.", levels.entities),
       single("riposte_load_ratio", "The share of their time that the threads spend on rooms.",
              levels.load),
       single("riposte_overloaded", "1 while load keeps all new players out.", levels.overloaded),
       single("riposte_draining", "1 once the server has been told to stop.", levels.draining),
       single("riposte_journal_lag_seconds", "The age of the oldest entry that is not yet written.",
              in_seconds(levels.journal_lag)),
       single("process_cpu_seconds_total", "CPU time.", usage.cpu_seconds, MetricType::Counter),
       single("process_resident_memory_bytes", "Memory in use.", usage.resident_bytes),
       single("process_open_fds", "Open file descriptors.", usage.descriptors),
       single("process_max_fds", "The limit on them.", usage.max_descriptors)});
  return prometheus::TextSerializer().Serialize(families);
}

}  // namespace riposte::metrics
