// The flags that make a plan, or change one that a file holds. It is a header so that CLI11, which
// is slow to compile, is read once.
#pragma once

#include <charconv>
#include <iomanip>

#include <fmt/format.h>

#include "client_sim/prepare.hpp"
#include "config/command_line.hpp"
#include "config/spelling.hpp"

namespace riposte::sim {

class PlanFlags {
 public:
  explicit PlanFlags(CLI::App& app) : app_(app) {
    app.add_option("PLAN", file_, "A plan in TOML, which the flags override");
    add_target_flags();
    add_load_flags();
    add_link_flags();
    add_shard_flags();
    app.add_option("--require", required_, "A threshold, such as cast_p99=100ms; can be repeated")
        ->type_name("NAME=LIMIT")
        ->allow_extra_args(false)
        ->delimiter(',')
        ->default_str("");
    add_duration(app, "--warm-up", given_.thresholds.warm_up,
                 "Times and rates are judged from then on");
    add_duration(app, "--max-send-delay", given_.thresholds.max_send_delay,
                 "A tester that is later than this with 1% of its messages makes the run invalid");
  }

  /// Throws a `CLI::ValidationError` that says what is wrong.
  [[nodiscard]] Plan plan() const {
    Plan plan;
    plan.threads = 0;
    PlanFiles files;
    if (!file_.empty()) {
      if (const auto read = read_plan(file_, plan, files); !read)
        throw CLI::ValidationError(read.error());
    }
    override_values(plan, files);
    override_load(plan);
    for (const std::string& pair : required_) require(pair, plan.thresholds);
    if (plan.threads == 0) plan.threads = usual_threads(plan.most_clients() / plan.shard.count);
    if (const auto ready = prepare(plan, files); !ready) throw CLI::ValidationError(ready.error());
    return plan;
  }

  [[nodiscard]] bool has(const char* flag) const { return app_.count(flag) > 0; }

 private:
  template <class Value>
  static Value checked(const std::string& flag, const tl::expected<Value, std::string>& value) {
    if (!value) throw CLI::ValidationError(flag, value.error());
    return *value;
  }

  static std::size_t choose(const char* flag, const std::string& word,
                            std::span<const std::string_view> names) {
    const auto found = std::ranges::find(names, lower_case(word));
    if (found == names.end())
      throw CLI::ValidationError(
          flag, fmt::format("{} is unknown; {}", in_quotes(word), suggestion(word, names)));
    return static_cast<std::size_t>(found - names.begin());
  }

  void add_list(const char* flag, std::vector<std::string>& list, const char* help,
                const char* type) {
    app_.add_option(flag, list, help)
        ->type_name(type)
        ->allow_extra_args(false)
        ->delimiter(',')
        ->default_str("");
  }

  void add_target_flags() {
    add_list("--connect", given_.addresses,
             "The servers; 127.0.0.1 if left out, at port 7777, or 7778 with ws", "HOST:PORT");
    add_list("--source", given_.sources, "This machine's addresses to connect from", "ADDRESS");
    app_.add_option("--transport", transport_,
                    "tcp, ws, or udp, which falls back on TCP when it must");
    add_files(app_, "--token-key", files_.token_keys,
              "Mint the bots' tokens with it; also RIPOSTE_TOKEN_KEY");
    app_.add_option("--tokens", files_.seats, "A line for each join: a token, an address, or both")
        ->type_name("FILE")
        ->excludes("--token-key");
    app_.add_flag("--tls")->description("Connect with TLS");
    app_.add_option("--tls-ca", authorities_, "The same, trusting these certificates")
        ->type_name("FILE");
  }

  void add_load_flags() {
    const CLI::Range clients(1U, max_clients);
    app_.add_option("--clients", clients_, "Bots")->check(clients);
    add_duration(app_, "--ramp", ramp_, "How long they take to come");
    add_duration(app_, "--duration", hold_, "How long they then play; Ctrl-C ends it early");
    add_list("--mix", mix_, "Their behaviours, such as duel=70,roam=20,idle=10", "NAME=SHARE");
    app_.add_option("--cheaters", given_.cheaters, "How many of them cheat");
    app_.add_option("--room", given_.room,
                    "The room to join; with several, the start of their names");
    app_.add_option("--rooms", given_.rooms, "Rooms to spread them over")->check(clients);
    app_.add_option("--room-size", given_.room_size, "Or else fill rooms of this size")
        ->check(clients)
        ->excludes("--rooms");
    add_duration(app_, "--match", given_.match, "Each room is left for a new one this often");
    app_.add_flag("--resume", given_.resume,
                  "Resume when a connection is lost, and count no error");
    app_.add_option("--seed", given_.seed, "For the bots' choices");
    app_.add_option("--threads", given_.threads,
                    "One for every 500 clients if left out, on up to half of the cores")
        ->check(CLI::Range(1, 1024))
        ->default_str("");
  }

  void add_link_flags() {
    add_duration(app_, "--rtt", given_.link.round_trip, "A round trip to add to each bot's link");
    add_duration(app_, "--jitter", given_.link.jitter, "How far that varies, either way");
    app_.add_option_function<std::string>(
            "--loss",
            [this](const std::string& text) {
              given_.link.loss = checked("--loss", parse_percent(text));
            },
            "The share of datagrams and writes that are lost, such as 2%")
        ->type_name("PERCENT");
  }

  void add_shard_flags() {
    CLI::Option* id =
        app_.add_option("--run-id", given_.shard.run_id, "Names the run, in all of its shards");
    CLI::Option* start =
        app_.add_option_function<std::string>(
                "--start-at",
                [this](const std::string& text) { given_.shard.start = time_of(text); },
                "Such as 2030-01-31T12:00:00Z, or seconds since 1970")
            ->type_name("TIME");
    app_.add_option_function<std::string>(
            "--shard", [this](const std::string& text) { read_shard(text); },
            "This tester's part of the run, such as 2/4")
        ->type_name("K/N")
        ->needs(id, start);
  }

  static double time_of(const std::string& text) {
    double seconds = 0;
    if (std::from_chars(text.data(), text.data() + text.size(), seconds).ptr ==
            text.data() + text.size() &&
        seconds > 0 && seconds < 1e11)
      return seconds;
    std::tm parts{};
    std::string zone;
    if ((std::istringstream(text) >> std::get_time(&parts, "%Y-%m-%dT%H:%M:%S") >> zone) &&
        (zone == "Z" || zone == "+00:00"))
      return static_cast<double>(timegm(&parts));
    throw CLI::ValidationError(
        "--start-at", "must be in UTC, such as 2030-01-31T12:00:00Z, or seconds since 1970");
  }

  void read_shard(const std::string& text) {
    int index = 0;
    int count = 0;
    char slash = 0;
    std::istringstream words(text);
    words >> index >> slash >> count;
    if (!words || !words.eof() || slash != '/' || index < 1 || index > count || count > 10'000)
      throw CLI::ValidationError("--shard", "must be K/N with K from 1 to N, such as 2/4");
    given_.shard.index = static_cast<std::uint32_t>(index - 1);
    given_.shard.count = static_cast<std::uint32_t>(count);
  }

  static void require(const std::string& pair, Thresholds& thresholds) {
    std::vector<std::string_view> names(measures.size());
    std::ranges::transform(measures, names.begin(), &Measure::name);
    const std::size_t sign = std::min(pair.find('='), pair.size());
    const Measure& measure = measures.at(choose("--require", pair.substr(0, sign), names));
    thresholds.limits[std::string(measure.name)] =
        checked(fmt::format("--require {}", measure.name),
                measure.parse(pair.substr(std::min(sign + 1, pair.size()))));
  }

  void override_values(Plan& plan, PlanFiles& files) const {
    const auto take = [&](const char* flag, auto& value, const auto& given) {
      if (has(flag)) value = given;
    };
    take("--connect", plan.addresses, given_.addresses);
    take("--source", plan.sources, given_.sources);
    take("--transport", plan.connect.transport,
         static_cast<client::Transport>(choose("--transport", transport_, transport_names)));
    if (has("--token-key") || has("--tokens")) files = files_;
    if (has("--tls-ca") || (has("--tls") && !plan.connect.tls))
      plan.connect.tls = client::Tls{authorities_};
    take("--cheaters", plan.cheaters, given_.cheaters);
    take("--room", plan.room, given_.room);
    if (has("--rooms") || has("--room-size"))
      std::tie(plan.rooms, plan.room_size) = std::tie(given_.rooms, given_.room_size);
    take("--match", plan.match, given_.match);
    take("--resume", plan.resume, given_.resume);
    take("--seed", plan.seed, given_.seed);
    take("--threads", plan.threads, given_.threads);
    take("--rtt", plan.link.round_trip, given_.link.round_trip);
    take("--jitter", plan.link.jitter, given_.link.jitter);
    take("--loss", plan.link.loss, given_.link.loss);
    take("--warm-up", plan.thresholds.warm_up, given_.thresholds.warm_up);
    take("--max-send-delay", plan.thresholds.max_send_delay, given_.thresholds.max_send_delay);
    plan.shard = given_.shard;
  }

  void override_load(Plan& plan) const {
    if (plan.stages.empty()) {
      plan.stages = ramp_and_hold(clients_, ramp_, hold_);
    } else if (has("--clients") || has("--ramp") || has("--duration")) {
      plan.stages = ramp_and_hold(has("--clients") ? clients_ : plan.most_clients(), ramp_,
                                  has("--duration") ? hold_ : plan.duration());
    }
    if (!mix_.empty()) plan.groups.clear();
    for (const std::string& pair : mix_) {
      const std::size_t sign = pair.find('=');
      Group& group = plan.groups.emplace_back(
          Group{static_cast<Behaviour>(choose("--mix", pair.substr(0, sign), behaviour_names))});
      if (sign == std::string::npos) continue;
      const std::string_view share = std::string_view(pair).substr(
          sign + 1, pair.size() - sign - (pair.ends_with('%') ? 2 : 1));
      if (share.empty() ||
          std::from_chars(share.begin(), share.end(), group.share).ptr != share.end() ||
          !is_share(group.share))
        throw CLI::ValidationError(
            "--mix", "a share must be a number over 0, as in duel=70, not " + in_quotes(share));
    }
  }

  CLI::App& app_;
  std::string file_;
  Plan given_;
  PlanFiles files_;
  std::string transport_ = "tcp";
  std::string authorities_;
  std::uint32_t clients_ = 10;
  Duration ramp_{};
  Duration hold_ = std::chrono::seconds(20);
  std::vector<std::string> mix_;
  std::vector<std::string> required_;
};

}  // namespace riposte::sim
