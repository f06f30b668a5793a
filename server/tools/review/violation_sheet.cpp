#include "tools/review/violation_sheet.hpp"

#include <cmath>

#include <fmt/format.h>

#include "game_file/id_names.hpp"
#include "text/text.hpp"
#include "tools/review/account.hpp"
#include "tools/review/offences.hpp"
#include "tools/review/picture.hpp"
#include "tools/wording.hpp"

namespace riposte::review {
namespace {

struct OffendingInput {
  std::string done;
  std::string allowed;
  /// What was allowed and what was asked, if they are numbers.
  std::optional<std::pair<double, double>> amounts;
  std::string_view unit = "m";
  std::optional<Position> from;  ///< Where it stood, if not where its tick left it.
  std::optional<Position> to;    ///< Where it claimed to be, or aimed.
  std::optional<double> radius;  ///< Within which that had to be, in metres.
  std::optional<Explanation> strike;
};

/// Finds the input behind a violation, among the commands and events of its tick.
class OffendingInputFinder {
 public:
  explicit OffendingInputFinder(const ViolationScene& scene)
      : scene_(scene),
        entity_(scene.violation.entity),
        excess_(static_cast<double>(scene.violation.excess)),
        say_(*scene.game, nullptr) {
    if (scene.entry.inputs) commands_ = scene.entry.inputs->commands;
  }

  [[nodiscard]] OffendingInput find() const {
    const Offence offence = scene_.violation.offence;
    const auto* judged = next<HitJudged>();
    const bool of_hits = offence == Offence::reach || offence == Offence::wall ||
                         (offence == Offence::replay && judged != nullptr &&
                          judged->refusal == Refusal::already_hit);
    if (of_hits && judged != nullptr && judged->cast.caster == entity_) return of_hit(*judged);
    switch (offence) {
      case Offence::speed:
      case Offence::climb:
      case Offence::wall: return of_move();
      case Offence::reach: return of_aim();
      case Offence::cooldown: return of_early_cast();
      case Offence::backtrack: return of_old_moment();
      case Offence::replay:
        return {"It sent an input with a number that it had used before.",
                "Each input has a higher number than the last."};
      case Offence::authority: return of_forbidden_order();
      case Offence::flood: break;
    }
    return {"It sent inputs that would cause more results or journal than a player's budget.",
            "The budget is set by --player-results and --player-journal."};
  }

 private:
  /// The event after the violation and its alarms, if it is of that kind.
  template <class Kind>
  [[nodiscard]] const Kind* next() const {
    for (const Event& event : std::span(scene_.entry.results.events).subspan(scene_.event + 1)) {
      if (!std::holds_alternative<Flagged>(event)) return std::get_if<Kind>(&event);
    }
    return nullptr;
  }

  template <class Kind>
  [[nodiscard]] std::vector<const Kind*> own() const {
    std::vector<const Kind*> found;
    for (const Command& command : commands_) {
      const auto* kind = std::get_if<Kind>(&command);
      if (kind != nullptr && kind->entity == entity_) found.push_back(kind);
    }
    return found;
  }

  /// The last that was refused for that reason before the violation.
  [[nodiscard]] const Cast* refused_cast(Refusal reason) const {
    for (std::size_t place = scene_.event; place-- > 0;) {
      const auto* refused = std::get_if<CastRefused>(&scene_.entry.results.events[place]);
      if (refused == nullptr || refused->cast.caster != entity_ || refused->reason != reason)
        continue;
      for (const Cast* cast : own<Cast>()) {
        if (cast->sequence == refused->cast.sequence) return cast;
      }
    }
    return nullptr;
  }

  /// Where it stood, and where it claimed to be.
  [[nodiscard]] std::optional<std::pair<Position, Position>> claimed_move() const {
    const auto* refused = next<CommandRefused>();
    const auto* claim = refused != nullptr && refused->command < commands_.size()
                            ? std::get_if<ClaimMove>(&commands_[refused->command])
                            : nullptr;
    if (claim != nullptr && claim->entity == entity_ && scene_.after)
      return std::pair(scene_.after->pose.at, claim->pose.at);
    // With `observe_only` it was taken. It is the longest of that tick's.
    std::optional<std::pair<Position, Position>> longest;
    if (scene_.trail.empty()) return longest;
    for (Position from = scene_.trail.back(); const ClaimMove* taken : own<ClaimMove>()) {
      if (!longest ||
          gap_between(from, taken->pose.at) > gap_between(longest->first, longest->second))
        longest = {from, taken->pose.at};
      from = taken->pose.at;
    }
    return longest;
  }

  [[nodiscard]] OffendingInput of_move() const {
    if (own<ClaimMove>().empty()) {
      return {fmt::format("It sent {} strides for one tick.", own<Stride>().size()),
              "One stride a tick, and those that it has saved while its link stalled."};
    }
    const auto move = claimed_move();
    if (!move) return {"It claimed a position.", "That tick cannot be run again to say more."};
    const auto [from, to] = *move;
    const double way = gap_between(from, to);
    OffendingInput input{
        .done = fmt::format("It claimed a move of {} m, from {} to {}.", shown_metres(way),
                            say_(from), say_(to)),
        .allowed = "A move must not pass through a wall or the map, or end inside one.",
        .from = from,
        .to = to};
    if (scene_.violation.offence == Offence::speed) {
      const double earned = shown_metres(std::max(way - excess_, 0.0));
      input.allowed = fmt::format("It had earned {} m, at its speed of {} m/s.", earned,
                                  shown_metres(scene_.speed.count));
      input.amounts = {earned, shown_metres(way)};
      input.radius = earned;
    } else if (scene_.violation.offence == Offence::climb) {
      input.done += fmt::format(" That takes it from a height of {} m to {} m.", in_metres(from.y),
                                in_metres(to.y));
      input.allowed =
          fmt::format("No jump, climb or fall could bring it within {} m of that height.",
                      shown_metres(excess_));
    }
    return input;
  }

  [[nodiscard]] OffendingInput of_hit(const HitJudged& judged) const {
    Recorded claim = scene_.subject;
    claim.event = judged;
    scene_.entry.results.for_each([&](std::uint64_t sequence, const auto& result) {
      if constexpr (std::is_same_v<decltype(result), const Event&>) {
        if (std::get_if<HitJudged>(&result) == &judged) claim.sequence = sequence;
      }
    });
    OffendingInput input;
    if (auto found = explain_cast(claim, [](const journal::Item&) {}))
      input.strike = std::move(*found);
    input.done = fmt::format("It claimed a hit on {} with {}",
                             input.strike ? label_in(*input.strike, judged.target) : "a target",
                             printable(say_(judged.cast.skill)));
    if (scene_.violation.offence == Offence::reach) {
      const double tolerance = in_metres(scene_.game->conduct.hit_tolerance);
      input.done += fmt::format(", which missed by {} m.", in_metres(judged.miss));
      input.allowed = fmt::format("A claimed hit can miss by {} m.", tolerance);
      input.amounts = {tolerance, in_metres(judged.miss)};
    } else if (scene_.violation.offence == Offence::wall) {
      input.done += ", from behind a wall or the map.";
      input.allowed = "A claimed hit needs a clear line to its target.";
    } else {
      input.done += ", which that strike had hit already.";
      input.allowed = "A strike hits each target once.";
    }
    return input;
  }

  /// The world refuses a claimed move. An order to another's entity never reaches it.
  [[nodiscard]] OffendingInput of_forbidden_order() const {
    const auto* refused = next<CommandRefused>();
    if (refused != nullptr && refused->command < commands_.size() &&
        std::holds_alternative<ClaimMove>(commands_[refused->command])) {
      return {"It claimed a position for itself.",
              "Its archetype is moved by the server, so its client sends only directions."};
    }
    return {"It gave an order to another's entity.",
            "A client orders only its own entity and its summons."};
  }

  [[nodiscard]] OffendingInput of_aim() const {
    const Cast* cast = refused_cast(Refusal::out_of_range);
    const auto* point = cast != nullptr ? std::get_if<Position>(&cast->aim) : nullptr;
    if (point == nullptr || !scene_.after)
      return {"It aimed a cast far beyond its range.", "A cast is aimed within its skill's range."};
    const double way = gap_between(scene_.after->pose.at, *point);
    const double range = shown_metres(std::max(way - excess_, 0.0));
    return {.done = fmt::format("It aimed {} at {}, which is {} m away.",
                                printable(say_(cast->skill)), say_(*point), shown_metres(way)),
            .allowed = fmt::format("That skill reaches {} m.", range),
            .amounts = {{range, shown_metres(way)}},
            .to = *point,
            .radius = range};
  }

  [[nodiscard]] OffendingInput of_early_cast() const {
    const Cast* cast = refused_cast(Refusal::cooldown);
    const auto window = static_cast<double>(scene_.game->queue_window.count());
    return {
        .done = fmt::format("It cast {} {} ms before that was ready.",
                            cast != nullptr ? printable(say_(cast->skill)) : "a skill", excess_),
        .allowed = fmt::format(
            "A cast can come {} ms early, and is then queued. Impatient players do this too.",
            window),
        .amounts = {{window, excess_}},
        .unit = "ms early"};
  }

  [[nodiscard]] OffendingInput of_old_moment() const {
    double age = 0;
    for (const Cast* cast : own<Cast>()) {
      if (!cast->rewind) continue;
      const double ticks = in_ticks({scene_.subject.tick}) - in_ticks(cast->rewind->claimed);
      age = std::max(age, std::round(ticks * 1000 / scene_.game->tick_rate));
    }
    const double explained = std::max(age - excess_, 0.0);
    return {.done = fmt::format("Its cast claimed to show others as they were {} ms before.", age),
            .allowed = fmt::format(
                "Its link, the interpolation delay and 300 ms for a slow clock explain {} ms.",
                explained),
            .amounts = {{explained, age}},
            .unit = "ms"};
  }

  const ViolationScene& scene_;
  EntityId entity_;
  double excess_;
  Wording say_;
  std::span<const Command> commands_;
};

std::string link_in_words(const LinkHistory& link, int tick_rate) {
  const auto ms = [&](std::int64_t ticks) { return ticks * 1000 / tick_rate; };
  std::vector<std::string> sentences;
  if (!link.round_trips.empty()) {
    const auto [least, most] = std::ranges::minmax(link.round_trips);
    sentences.push_back(fmt::format("Its round trip was {}{} ms.",
                                    least == most ? "" : fmt::format("{} to ", least.count()),
                                    most.count()));
  }
  if (link.heard)
    sentences.push_back(
        fmt::format("Its last claimed move answered an update from {} ms before, which is about "
                    "its round trip.",
                    ms(link.heard->count)));
  std::int64_t silence = 0;
  std::int64_t longest = 0;
  int total = 0;
  for (const int moves : link.moves) {
    silence = moves > 0 || total == 0 ? 0 : silence + 1;
    longest = std::max(longest, silence);
    total += moves;
  }
  if (total > 0) {
    const auto first = std::ranges::find_if(link.moves, [](int moves) { return moves > 0; });
    const std::int64_t ticks = link.moves.end() - first;
    if (first - link.moves.begin() > tick_rate / 2)
      sentences.push_back(
          fmt::format("It sent no moves for {} ms, as a client may while it stands still.",
                      ms(first - link.moves.begin())));
    sentences.push_back(fmt::format(
        "It sent {} in the last {}, {}.", pluralized(total, "move"), pluralized(ticks, "tick"),
        longest > 0 ? fmt::format("and its longest silence was {} ms", ms(longest))
                    : "with no gap"));
  }
  if (link.reconnected) sentences.emplace_back("It had just reconnected.");
  if (link.server_stalled) sentences.emplace_back("The server itself had just stalled or paused.");
  return sentences.empty() ? "It sent no casts or moves in the last 3 s, so its link is not known."
                           : fmt::format("{}", fmt::join(sentences, " "));
}

std::string score_in_words(const ViolationScene& scene) {
  const Conduct& conduct = scene.game->conduct;
  const auto offence = static_cast<std::size_t>(scene.violation.offence);
  std::string text =
      fmt::format("This added {:g}, which made {:.1f}.",
                  offence < offence_count ? conduct.weights.at(offence) : 0, scene.violation.score);
  constexpr std::array alarm_verbs{"logs", "warns", "kicks"};
  for (std::size_t alarm = 0; alarm < alarm_verbs.size(); ++alarm) {
    if (const auto threshold = conduct.thresholds.at(alarm))
      text += fmt::format(" The game {} at {:g}.", alarm_verbs.at(alarm), *threshold);
  }
  return text;
}

void draw_ground(const ViolationScene& scene, const EntityView& view, const OffendingInput& input,
                 Picture& picture) {
  const Body& local = (*scene.game)[view.archetype].colliders.front().body;
  const auto body_at = [&](Position at) { return ring_of({local.shape, at, view.pose.yaw}); };
  const Position from = input.from.value_or(view.pose.at);
  Ring trail;
  for (const Position at : scene.trail) trail.push_back(spot_of(at));
  trail.push_back(spot_of(from));

  std::vector<std::pair<std::vector<Ring>, std::string_view>> shapes;
  if (input.radius)
    shapes.push_back({{stadium(spot_of(from), spot_of(from), *input.radius)}, ink::allowed});
  if (input.strike) {
    const EntityId target = std::get<HitJudged>(input.strike->subject.event).target;
    for (const Evidence* strike : strikes_shown(*input.strike)) {
      for (const Area& area : strike->areas) shapes.emplace_back(outline_of(area), ink::area);
    }
    if (const auto seen = input.strike->victim_seen(target))
      shapes.push_back({{ring_of(*seen)}, ink::bad});
  }
  if (input.to) shapes.push_back({{body_at(*input.to)}, ink::bad});
  shapes.push_back({{body_at(from)}, ink::own});

  Extent extent;
  for (const auto& [rings, style] : shapes) extent.hold(rings.front());
  extent.hold(stadium(spot_of(from), spot_of(from), 3));
  SvgPanel panel = Picture::ground(extent, scene.game->map.get(), from.y + 2_m, scene.walls);
  panel.trace({trail}, ink::trail, false);
  if (input.to) panel.trace({{spot_of(from), spot_of(*input.to)}}, ink::claim, false);
  for (const auto& [rings, style] : shapes) panel.trace(rings, style);
  picture.add_ground(panel);
  picture.add_line("Green: where it stood, and how far it could go. Grey: its last 3 s.");
  if (input.to || input.strike)
    picture.add_line("Red: what it claimed or aimed at. Thick lines: walls.");
}

}  // namespace

Sheet sheet_of(const ViolationScene& scene) {
  const OffendingInput input = OffendingInputFinder(scene).find();
  const Recorded& subject = scene.subject;
  Sheet sheet{.room = subject.room,
              .sequence = subject.sequence,
              .tick = subject.tick,
              .time = subject.time,
              .headline = scene.label + " " +
                          offence_in_words(scene.violation.offence, scene.violation.excess),
              .facts = {{"What it did", input.done},
                        {"What was allowed", input.allowed},
                        {"Its link", link_in_words(scene.link, scene.game->tick_rate)},
                        {"Its score", score_in_words(scene)}},
              .player = std::string(scene.entry.results.player_of(scene.violation.entity)),
              .verified = scene.verified};

  Picture picture;
  if (scene.after) draw_ground(scene, *scene.after, input, picture);
  if (input.amounts)
    picture.add_comparison(input.amounts->first, input.amounts->second, input.unit);
  picture.add_line("Its moves on each tick. A stall is a gap, then a burst that makes it up.");
  picture.add_bars(scene.link.moves, "before", "the violation");
  sheet.svg = picture.finish(sheet.headline);
  return sheet;
}

}  // namespace riposte::review
