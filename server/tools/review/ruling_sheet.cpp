#include "tools/review/ruling_sheet.hpp"

#include <cmath>
#include <ranges>

#include <fmt/format.h>

#include "game_file/id_names.hpp"
#include "text/text.hpp"
#include "tools/review/account.hpp"
#include "tools/review/heights.hpp"
#include "tools/review/offences.hpp"
#include "tools/review/picture.hpp"
#include "tools/wording.hpp"

namespace riposte::review {
namespace {

using referee::Decision;
using referee::Question;
using referee::Referee;

constexpr std::size_t most_targets_shown = 12;

double ms_of(referee::Time time) { return static_cast<double>(time.count()) / 1000; }

std::string_view reason_in_words(referee::Reason reason) {
  switch (reason) {
    using enum referee::Reason;
    case none: return "";
    case too_old: return "that moment is older than the history";
    case in_future: return "that moment is in the future";
    case unknown_caster: return "the caster had not been placed";
    case unknown_target: return "it had not been placed";
    case removed: return "it had been removed";
    case teleported: return "it has teleported since";
    case ally: return "it is an ally";
    case shielded: return "a wall or the map shields it";
    case out_of_range: return "the area is out of the caster's range";
    case cooldown: return "the cooldown is not over";
    case rewind: return "that moment is too old";
    case too_costly: break;
  }
  return "the sweep has used up its work";
}

std::string target_in_words(const referee::Target& target) {
  std::string text = target.decision == Decision::hit ? "hit" : "missed";
  if (target.decision == Decision::cannot_judge) text = "not judged";
  if (!target.part.empty()) text += " on its " + printable(target.part);
  if (target.margin) {
    text += fmt::format(", {} m {}", shown_metres(std::abs(*target.margin)),
                        *target.margin < 0 ? "outside" : "inside");
  }
  if (target.reason != referee::Reason::none)
    text += fmt::format(", as {}", reason_in_words(target.reason));
  return text + ".";
}

std::string checks_in_words(const Question& question) {
  const referee::Checks& checks = question.checks;
  std::string text =
      question.tolerance == Length{}
          ? "The area must touch a body to hit it."
          : fmt::format("A miss of up to {} m counts as a hit.", in_metres(question.tolerance));
  if (checks.range)
    text += fmt::format(" The area must be within {} m of the caster.", in_metres(*checks.range));
  if (checks.cooldown)
    text += fmt::format(" Such casts must be {} ms apart.", checks.cooldown->duration.count());
  if (checks.max_rewind)
    text += fmt::format(" The moment can be {} ms old.", checks.max_rewind->count());
  if (checks.walls) text += " Walls shield.";
  return text;
}

/// One question, with the referee as it was when it had answered.
class RulingScene {
 public:
  RulingScene(const Referee& referee, const Question& question, const journal::Judged& judged,
              const Game& game)
      : referee_(referee), question_(question), judged_(judged), game_(game), area_(question.area) {
    if (question.caster)
      caster_ = referee.bodies_of(*question.caster, question.caster_time.value_or(referee.now()));
    if (question.sweep) end_ = question.sweep->to.value_or(area_.at);
    if (!question.from_caster || caster_.empty()) return;
    const Pose owner{caster_.front().at, caster_.front().yaw};
    const Pose pose = carried({area_.at, area_.yaw}, owner);
    area_.at = pose.at;
    area_.yaw = pose.yaw;
    if (end_) end_ = carried({*end_}, owner).at;
  }

  void describe(Sheet& sheet) const {
    const Wording say(game_, nullptr);
    std::string asked =
        fmt::format("Which bodies were hit by {} at {}, facing {}°", shape_in_words(area_.shape),
                    say(area_.at), in_degrees(area_.yaw));
    if (end_) asked += fmt::format(", as it swept to {}", say(*end_));
    if (const auto away = distance_from_caster())
      asked += fmt::format(". The caster stood {} m from there", *away);
    sheet.facts = {
        {"What was asked", asked + "."},
        {"What was allowed", checks_in_words(question_)},
        {"The moment", fmt::format("{} ms on the game's clock, which is {} ms in the past. "
                                   "A referee knows nothing of the player's link.",
                                   ms_of(judged_.time), rewind_ms())}};
    if (const auto violation = violation_in(judged_)) {
      const std::int64_t excess =
          violation->excess > 0 ? violation->excess : excess_of(violation->offence);
      sheet.facts.emplace(sheet.facts.begin(), "Violation",
                          "The caster " + offence_in_words(violation->offence, excess) + ".");
    }
    for (const referee::Target& target : targets())
      sheet.facts.emplace_back(fmt::format("Body {}", target.id),
                               target_in_words(target) + height_in_words(target));
    if (const std::size_t all = judged_.ruling.targets.size(); all > most_targets_shown)
      sheet.facts.emplace_back("Others", fmt::format("{} more.", all - most_targets_shown));
    sheet.svg = draw().finish(sheet.headline);
  }

 private:
  [[nodiscard]] double rewind_ms() const { return ms_of(referee_.now() - judged_.time); }

  [[nodiscard]] std::optional<double> distance_from_caster() const {
    if (caster_.empty()) return std::nullopt;
    return shown_metres(referee_.range_between(caster_.front(), area_.at));
  }

  /// How far the question went past the check that refused it, in millimetres or milliseconds.
  [[nodiscard]] std::int64_t excess_of(Offence offence) const {
    const referee::Checks& checks = question_.checks;
    if (offence == Offence::backtrack && checks.max_rewind)
      return std::llround(rewind_ms()) - checks.max_rewind->count();
    if (offence == Offence::reach && checks.range && !caster_.empty())
      return std::llround(referee_.range_between(caster_.front(), area_.at)) - checks.range->count;
    if (offence != Offence::cooldown || !checks.cooldown || !question_.caster) return 0;
    const referee::Time cast = question_.caster_time.value_or(referee_.now());
    return std::llround(ms_of(
        referee_.cooldown_end(*question_.caster, checks.cooldown->key).value_or(cast) - cast));
  }

  /// The picture is from above, where such a miss looks like a hit.
  [[nodiscard]] std::string height_in_words(const referee::Target& target) const {
    if (target.decision != Decision::miss || target.margin.value_or(0) >= 0) return "";
    const std::vector<Body> bodies = referee_.bodies_of(target.id, judged_.time);
    const auto overlaps = [&](const Body& body) { return judge(flattened(area_), body).hit; };
    if (std::ranges::none_of(bodies, overlaps)) return "";
    return fmt::format(
        " The area passed over or under it, so they overlap only from above. It stood at a height "
        "of {} m.",
        in_metres(bodies.front().at.y));
  }

  [[nodiscard]] std::span<const referee::Target> targets() const {
    const std::span all = judged_.ruling.targets;
    return all.first(std::min(all.size(), most_targets_shown));
  }

  [[nodiscard]] Picture draw() const {
    std::vector<std::pair<std::vector<Ring>, std::string_view>> shapes;
    const int steps = question_.sweep ? 6 : 0;
    for (int step = 0; step <= steps; ++step) {
      Area area = area_;
      if (end_ && question_.sweep) {
        const auto share = static_cast<std::uint8_t>(255 * step / steps);
        area.at = between({area_.at}, {*end_}, share).at;
        area.yaw += Angle(question_.sweep->turn.count * step / steps);
      }
      shapes.emplace_back(outline_of(area), ink::area);
    }
    if (!caster_.empty()) shapes.push_back({{ring_of(caster_.front())}, ink::own});
    std::vector<std::pair<Spot, referee::Id>> labels;
    for (const referee::Target& target : targets()) {
      const std::vector<Body> bodies =
          referee_.bodies_of(target.id, target.when.value_or(judged_.time));
      for (const Body& body : std::span(bodies).subspan(bodies.size() > 1 ? 1 : 0))
        shapes.push_back(
            {{ring_of(body)}, target.decision == Decision::hit ? ink::bad : ink::other});
      if (!bodies.empty()) labels.emplace_back(spot_of(bodies.front().at), target.id);
    }

    Extent extent;
    for (const auto& [rings, style] : shapes) extent.hold(rings.front());
    SvgPanel panel = Picture::ground(extent, game_.map.get(), area_.at.y + 2_m, referee_.walls());
    // The area comes last, or a body could hide it.
    for (const auto& [rings, style] : shapes | std::views::reverse) panel.trace(rings, style);
    for (const auto& [spot, id] : labels) panel.label(spot, std::to_string(id));
    Picture picture;
    picture.add_ground(panel);
    picture.add_line("Orange: the area. Green: the caster. Red: hit. Blue: not hit.");
    picture.add_line("Bodies are as at that moment, and walls as at the question.");
    const referee::Checks& checks = question_.checks;
    if (const auto away = distance_from_caster(); checks.range && away)
      picture.add_comparison(in_metres(*checks.range), *away, "m");
    if (checks.max_rewind)
      picture.add_comparison(static_cast<double>(checks.max_rewind->count()), rewind_ms(), "ms");
    return picture;
  }

  const Referee& referee_;
  const Question& question_;
  const journal::Judged& judged_;
  const Game& game_;
  Area area_;                    ///< In the world.
  std::optional<Position> end_;  ///< Of a sweep.
  std::vector<Body> caster_;
};

/// Takes the entry's calls as far as that note's question.
void judge_again(Referee referee, const journal::Entry& entry, const Game& game, Sheet& sheet) {
  const std::span notes =
      std::span(entry.results.notes).first(sheet.sequence - entry.results.first + 1);
  const auto& judged = std::get<journal::Judged>(notes.back());
  if (judged.caster) sheet.player = std::to_string(*judged.caster);
  auto left = std::ranges::count_if(notes, [](const journal::Note& note) {
    return std::holds_alternative<journal::Judged>(note);
  });
  for (const referee::Call& call :
       entry.inputs ? std::span(entry.inputs->calls) : std::span<const referee::Call>()) {
    const auto ruling = referee.take(call).value_or(std::nullopt);
    if (!ruling || --left > 0) continue;
    sheet.verified &= *ruling == judged.ruling;
    RulingScene(referee, std::get<Question>(call), judged, game).describe(sheet);
    return;
  }
  sheet.verified = false;
}

}  // namespace

std::string headline_of(const journal::Judged& judged) {
  const referee::Ruling& ruling = judged.ruling;
  std::string text = judged.caster ? fmt::format("{} asks", *judged.caster) : "the backend asks";
  if (!judged.label.empty()) text += " " + in_quotes(judged.label);
  const auto hit = std::ranges::find(ruling.targets, Decision::hit, &referee::Target::decision);
  if (hit != ruling.targets.end()) {
    const auto more =
        std::ranges::count(ruling.targets, Decision::hit, &referee::Target::decision) - 1;
    return fmt::format("{}: a hit on {}{}", text, hit->id,
                       more > 0 ? fmt::format(" and {} more", more) : "");
  }
  text += ruling.decision == Decision::miss ? ": a miss" : ": it cannot be judged";
  return ruling.reason == referee::Reason::none
             ? text
             : fmt::format("{}, as {}", text, reason_in_words(ruling.reason));
}

tl::expected<Sheet, std::string> sheet_of_ruling(const journal::fs::path& room,
                                                 std::uint64_t sequence, Tick tick,
                                                 const OnItem& on_item) {
  Sheet sheet{.room = room, .sequence = sequence, .tick = tick, .verified = true};
  journal::Replay replay;
  journal::Reader reader(room);
  reader.seek_checkpoint(tick - Tick{1});
  while (const auto item = reader.next()) {
    on_item(*item);
    const auto* entry = std::get_if<journal::Entry>(&*item);
    if (entry == nullptr || entry->results.end().sequence < sequence) {
      sheet.verified &= !replay.take(*item);
      continue;
    }
    const std::optional<Referee>& referee = replay.referee();
    // In a damaged journal, two entries can have that number.
    const std::vector<journal::Note>& notes = entry->results.notes;
    const std::uint64_t place = sequence - entry->results.first;
    const auto* judged =
        place < notes.size() ? std::get_if<journal::Judged>(&notes[place]) : nullptr;
    if (!referee || judged == nullptr) break;
    sheet.time = entry->results.time;
    sheet.headline = headline_of(*judged);
    judge_again(*referee, *entry, *replay.game(), sheet);
    return sheet;
  }
  return tl::unexpected<std::string>("the batches before that ruling cannot be read");
}

}  // namespace riposte::review
