#include "tools/scenario/scenario.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "config/includes.hpp"
#include "config/toml.hpp"
#include "control/actions.hpp"
#include "control/specs.hpp"
#include "game_file/game_file.hpp"
#include "text/text.hpp"
#include "tools/scenario/expectations.hpp"
#include "tools/scenario/orders.hpp"

namespace riposte::scenario {
namespace {

namespace fs = std::filesystem;

constexpr Duration time_to_settle = std::chrono::seconds(3);

bool has_key(const Value& document, std::string_view key) {
  return std::ranges::count(std::get<Value::Table>(document.data), key, &Member::key) > 0;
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

class Run {
 public:
  Run(World world, const Script& script, const Orders& orders, const Expectations& expectations,
      const Wording& say)
      : world_(std::move(world)),
        script_(script),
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
    for (const Failure& failure : try_events(expectations_.events, timeline_, script_, say_))
      fail(failure);
    for (const auto& [time, event] : timeline_) {
      if (const std::string words = say_(event); !words.empty())
        result_.timeline.push_back(printable(fmt::format("{:>8}  {}", say_(time), words)));
    }
    return result_;
  }

 private:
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
    for (const Event& event : world_.step(commands)) {
      const auto* refused = std::get_if<CommandRefused>(&event);
      const Order* order = refused != nullptr ? origins[refused->command] : nullptr;
      if (order == nullptr) {
        if (time >= Tick{}) timeline_.emplace_back(time, event);
      } else if (time >= Tick{}) {
        timeline_.emplace_back(time, CastRefused{{order->who, no_skill}, refused->reason});
      } else {
        result_.mistakes.push_back(
            {std::string(order->place.file), order->place.line, "",
             printable(fmt::format("{} cannot be set up so: {}", say_(order->who),
                                   name_of(refused->reason)))});
      }
    }
  }

  void fail(const std::optional<Failure>& failure) {
    if (!failure) return;
    const std::string place =
        failure->place.line == 0
            ? ""
            : fmt::format("  {}:{}\n", printable(failure->place.file), failure->place.line);
    result_.failures.push_back(fmt::format("{}    expected  {}\n    actual    {}", place,
                                           printable(failure->expected),
                                           printable(failure->actual)));
  }

  World world_;
  NameIndex names_;
  const Script& script_;
  const Orders& orders_;
  const Expectations& expectations_;
  const Wording& say_;
  Timeline timeline_;
  Result result_;
};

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
  if (!keeps_npcs) game->npcs.clear();
  int seed = 0;
  fields.get("seed", seed);
  Script script{*game, names};
  const Orders orders = read_orders(fields, script);
  const Wording say(*game, [entities = script.entities.all()](EntityId entity) {
    const auto number = static_cast<std::size_t>(entity);
    if (number > entities.size()) return fmt::format("#{}", number);  // An action has spawned it.
    return number == 0 ? std::string("the map") : entities[number - 1];
  });
  const Expectations expectations = read_expectations(fields, script, say);

  Tick end = script.latest + game->ticks(time_to_settle);
  if (const auto duration = fields.find("duration")) {
    end = script.time_of(*duration);
    if (end < script.latest) duration->fail("ends before the last time that the scenario names");
  }
  fields.finish();
  if (!reading.clean()) return {reading.take()};
  return Run(World::create(game, {static_cast<std::uint64_t>(seed)}).value(), script, orders,
             expectations, say)
      .until(end);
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
  if (lower_case(file.extension().string()) != ".toml") return false;

  const auto document =
      read_file(file).and_then([](const std::string& text) { return parse_toml(text, ""); });
  // One that cannot be read is run, so that it fails aloud.
  return !document || has_key(*document, "expect") || has_key(*document, "entity") ||
         has_key(*document, "commands");
}

}  // namespace riposte::scenario
