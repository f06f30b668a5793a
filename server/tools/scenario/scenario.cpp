#include "tools/scenario/scenario.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "config/includes.hpp"
#include "config/read_file.hpp"
#include "config/toml.hpp"
#include "control/actions.hpp"
#include "control/request_reader.hpp"
#include "game_file/game_file.hpp"
#include "text/text.hpp"
#include "tools/scenario/commentary.hpp"
#include "tools/scenario/expectations.hpp"
#include "tools/scenario/orders.hpp"

namespace riposte::scenario {
namespace {

namespace fs = std::filesystem;

constexpr Duration time_to_settle = std::chrono::seconds(3);

bool has_key(const Value& document, std::string_view key) {
  return std::ranges::count(std::get<Value::Table>(document.data), key, &Member::key) > 0;
}

/// Whether it has any that only a scenario has. Empty if it cannot be read.
std::optional<bool> look_for_keys(const fs::path& file) {
  const auto document =
      read_file(file).and_then([](const std::string& text) { return parse_toml(text, ""); });
  if (!document) return std::nullopt;
  return has_key(*document, "expect") || has_key(*document, "entity") ||
         has_key(*document, "commands");
}

std::optional<fs::path> nearest_game(const fs::path& file) {
  std::error_code ignored;
  fs::path folder = file.parent_path();
  for (fs::path real = fs::absolute(file, ignored).lexically_normal().parent_path();;
       real = real.parent_path()) {
    if (fs::exists(real / "game.toml", ignored)) return (folder / "game.toml").lexically_normal();
    if (real == real.parent_path()) return std::nullopt;
    folder /= "..";
  }
}

std::string words_of(const Failure& failure) {
  const std::string place =
      failure.place.line == 0
          ? ""
          : fmt::format("  {}:{}\n", printable(failure.place.file), failure.place.line);
  return fmt::format("{}    expected  {}\n    actual    {}", place, printable(failure.expected),
                     printable(failure.actual));
}

struct Remark {
  Tick time;
  std::size_t before = 0;  ///< The place in the timeline of the event that follows it.
  std::string words;
};

class Run {
 public:
  Run(World world, Context& context, const Orders& orders, const Expectations& expectations,
      const Wording& say)
      : world_(std::move(world)),
        context_(context),
        orders_(orders),
        expectations_(expectations),
        say_(say) {}

  Result until(Tick end) {
    for (Tick time = -set_up; time < Tick{}; time += Tick{1}) {
      step(time);
      if (!result_.mistakes.empty()) return result_;
    }
    for (Tick time; time <= end; time += Tick{1}) {
      for (const StateExpectation& state : expectations_.states) {
        if (state.time.value_or(end) == time) fail(try_state(state, world_, say_));
      }
      step(time);
      if (!result_.mistakes.empty()) return {result_.mistakes};
    }
    for (const Failure& failure : try_events(expectations_.events, timeline_, context_, say_))
      fail(failure);
    write_timeline();
    return result_;
  }

  /// Those that have appeared, by name.
  [[nodiscard]] const std::map<std::string, EntityId>& spawned() const { return spawned_; }

 private:
  void write_timeline() {
    const auto write = [&](Tick time, const std::string& words) {
      if (!words.empty())
        result_.timeline.push_back(printable(fmt::format("{:>8}  {}", say_(time), words)));
    };
    auto trace = traces_.begin();
    auto remark = remarks_.begin();
    for (std::size_t i = 0; i <= timeline_.size(); ++i) {
      for (; remark != remarks_.end() && remark->before <= i; ++remark)
        write(remark->time, remark->words);
      for (; trace != traces_.end() && trace->event <= i; ++trace) {
        for (const std::string& line : say_(*trace)) write(trace->tick, line);
      }
      if (i < timeline_.size())
        write(timeline_[i].first, commentary_.words_for(timeline_[i].second, timeline_[i].first));
    }
  }

  void note_spawned(const Event& event) {
    const auto* spawned = std::get_if<Spawned>(&event);
    const auto view = spawned != nullptr ? world_.find(spawned->entity) : std::nullopt;
    if (!view || !context_.archetypes.emplace(view->id, view->archetype).second) return;
    context_.spawned.try_emplace(context_.name(view->id, view->archetype, spawned_), view->id);
  }

  /// What scripts and waves do while the entities are set up counts as done at time 0.
  static bool outlasts_set_up(const Event& event) {
    const auto* spawned = std::get_if<Spawned>(&event);
    return (spawned != nullptr && spawned->command == no_command) ||
           std::holds_alternative<ScriptFailed>(event) ||
           std::holds_alternative<ScriptReported>(event) ||
           std::holds_alternative<PropertyChanged>(event) ||
           std::holds_alternative<MatchEnded>(event);
  }

  /// Empty if it is refused at once, or is a mistake.
  std::optional<Command> command_for(const Order& order, Tick time) {
    const auto* item = std::get_if<v1::Item>(&order.what);
    if (item == nullptr) return std::get<Command>(order.what);
    const std::optional<EntityView> subject = world_.find(order.who);
    const auto command = subject || !needs_subject(*item)
                             ? command_of(*item, subject.value_or(EntityView{}), world_, names_)
                             : tl::unexpected(Problem{"unknown_entity"});
    if (command && *command) return *command;
    if (!command && command.error().code == "unknown_entity") {
      timeline_.emplace_back(time, CastRefused{{order.who, no_skill}, Refusal::unknown_entity});
    } else {
      const Problem problem =
          command ? Problem{"", action_of(*item), "needs a server, which a scenario lacks"}
                  : command.error();
      result_.mistakes.push_back(
          {std::string(order.place.file), order.place.line, "",
           printable(fmt::format("action.{}: {}", problem.field, problem.text_with_hint()))});
    }
    return std::nullopt;
  }

  void step(Tick time) {
    std::vector<Command> commands;
    std::vector<const Order*> origins;
    for (auto [order, end] = orders_.equal_range(time); order != end; ++order) {
      if (auto command = command_for(order->second, time)) {
        commands.push_back(std::move(*command));
        origins.push_back(&order->second);
      }
    }
    // Only one caster's strikes can be looked into in a step.
    const EntityId caster = commentary_.caster_to_follow(commands, time);
    Inquiry inquiry{caster};
    const Events& events = world_.step(commands, &inquiry);
    // Each trace then has its time, and its place in the timeline.
    auto trace = inquiry.scripts.begin();
    const auto keep_traces = [&](std::size_t before) {
      for (; trace != inquiry.scripts.end() && trace->event <= before; ++trace) {
        trace->tick = std::max(time, Tick{});
        trace->event = timeline_.size();
        traces_.push_back(std::move(*trace));
      }
    };
    for (std::size_t i = 0; const Event& event : events) {
      keep_traces(i++);
      note_spawned(event);
      const auto* refused = std::get_if<CommandRefused>(&event);
      const Order* order = refused != nullptr ? origins[refused->command] : nullptr;
      if (order == nullptr) {
        if (time >= Tick{} || outlasts_set_up(event))
          timeline_.emplace_back(std::max(time, Tick{}), event);
      } else if (time >= Tick{}) {
        timeline_.emplace_back(time, CastRefused{{order->who, no_skill}, refused->reason});
      } else {
        result_.mistakes.push_back(
            {std::string(order->place.file), order->place.line, "",
             printable(fmt::format("{} cannot be set up so: {}", say_(order->who),
                                   name_of(refused->reason)))});
      }
    }
    keep_traces(SIZE_MAX);
    for (std::string& words : commentary_.remarks_on(world_, inquiry.evidence)) {
      if (time >= Tick{}) remarks_.push_back({time, timeline_.size(), std::move(words)});
    }
  }

  void fail(const std::optional<Failure>& failure) {
    if (failure) result_.failures.push_back(words_of(*failure));
  }

  World world_;
  NameIndex names_;
  Context& context_;
  const Orders& orders_;
  const Expectations& expectations_;
  const Wording& say_;
  Timeline timeline_;
  std::vector<ScriptTrace> traces_;
  Commentary commentary_{say_};
  std::vector<Remark> remarks_;
  std::map<std::string, EntityId> spawned_;
  Result result_;
};

Tick read_end(Fields& fields, Context& context) {
  const auto duration = fields.find("duration");
  if (!duration) return context.latest + context.game.ticks(time_to_settle);
  const Tick end = context.time_of(*duration);
  if (end < context.latest) duration->fail("ends before the last time that the scenario names");
  return end;
}

Result run_document(const Value& root, Includes& includes, KeyLog* keys) {
  Reading reading(root, Writer::person, keys);
  Fields fields(Node(reading), "file");
  Names names;
  const auto game = std::make_shared<Game>(read_game(fields, names, includes));
  reading.add(check(*game));
  if (!reading.clean()) return {reading.take()};

  fields.enter("scenario");
  bool keeps_npcs = true;
  fields.get("npcs", keeps_npcs);
  if (!keeps_npcs) {
    game->npcs.clear();
    game->waves.clear();
  }
  int seed = 0;
  fields.get("seed", seed);

  // An entity that appears has its id only once the scenario has run that far. So one that names
  // any is run again with the ids of the run before, until they stay the same.
  constexpr int most_runs = 32;
  std::map<std::string, EntityId> spawned;
  for (int runs = 1;; ++runs) {
    Context context{.game = *game, .names = names, .spawned = spawned};
    const Orders orders = read_orders(fields, context);
    const Wording say(*game, [&context](EntityId entity) { return context.name_of(entity); });
    const Expectations expectations = read_expectations(fields, context, say);
    const Tick end = read_end(fields, context);
    fields.finish();
    if (!reading.clean()) return {reading.take()};

    Run run(World::create(game, {static_cast<std::uint64_t>(seed)}).value(), context, orders,
            expectations, say);
    Result result = run.until(end);
    if (context.names_spawned && std::exchange(spawned, run.spawned()) != run.spawned() &&
        runs < most_runs)
      continue;
    for (const auto& [name, place] : context.awaited) {
      result.failures.insert(
          result.failures.begin(),
          words_of({place, "an entity named " + name, "none was placed, and none has appeared"}));
    }
    return result;
  }
}

}  // namespace

Result run(const fs::path& file, KeyLog* keys) {
  const auto text = read_file(file);
  if (!text) return {{text.error()}};
  Includes includes;
  Value root = includes.parse(*text, file);
  const auto own = parse_toml(*text, "");
  const bool whole = !own || has_key(*own, "include");
  if (const auto game = whole ? std::nullopt : nearest_game(file)) {
    includes.include_beneath(root, *game);
  } else if (!whole && !has_key(root, "archetype")) {
    return {{Mistake{
        file.string(), 0, "",
        R"(has no game: put a game.toml in its folder or above, or name one with include = ["FILE"])"}}};
  }
  if (!includes.mistakes().empty()) return {includes.mistakes()};
  return run_document(root, includes, keys);
}

bool is_scenario(const fs::path& file) {
  // One that cannot be read is run, so that it fails aloud.
  return lower_case(file.extension().string()) == ".toml" && look_for_keys(file).value_or(true);
}

bool has_scenario_keys(const fs::path& file) { return look_for_keys(file).value_or(false); }

}  // namespace riposte::scenario
