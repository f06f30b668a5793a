#include "tools/review/case_file.hpp"

#include <cctype>

#include <fmt/format.h>

#include "journal/excerpt.hpp"
#include "text/base64.hpp"
#include "text/text.hpp"
#include "tools/review/case_charts.hpp"
#include "tools/review/findings.hpp"
#include "tools/review/offences.hpp"
#include "tools/review/unpacked_case.hpp"
#include "tools/review/violation_scene.hpp"

namespace riposte::review {
namespace {

namespace fs = journal::fs;

constexpr std::size_t most_sheets = 12;
constexpr std::size_t most_rows = 500;
constexpr std::size_t most_journal_bytes = std::size_t{64} << 20U;

constexpr std::string_view case_style = R"(
body { max-width: 1100px; margin: 28px auto; padding: 0 20px; color: #18222f; background: #fff;
  font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere }
section { display: flex; flex-wrap: wrap; gap: 0 24px; align-items: start; border-top: 1px solid #cfd8dc }
section h3 { width: 100% } section dl { flex: 1 1 320px; margin-top: 0 } svg { max-width: 100%; height: auto }
dt { font-weight: 600 } dd { margin: 0 0 8px } td { padding-right: 18px } code { background: #f5f7f8 }
)";

std::string list_of(const Facts& facts) {
  std::string html;
  for (const auto& [heading, words] : facts)
    html +=
        fmt::format("<dt>{}<dd><bdi>{}</bdi>", escaped_for_html(heading), escaped_for_html(words));
  return "<dl>" + html + "</dl>";
}

/// Some ticks of one room. It is unpacked as a room of its own.
struct JournalPiece {
  fs::path room;
  std::string folder;
  Tick first;
  Tick last;
  journal::Excerpt segments;
};

class CaseWriter {
 public:
  explicit CaseWriter(const Case& found) : case_(found) {}

  std::string write() {
    std::string evidence;
    for (const ListedViolation* one : case_.worst(most_sheets)) evidence += section_for(*one);
    return fmt::format(
        R"(<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{0}</title><style>{1}</style>
<h1>{0}</h1><section>{2}{3}</section>
<p>A high hit rate is a reason to look, and no proof. A poor link can cause a few violations.</p>
{4}{5}{6}{7}</html>
)",
        escaped_for_html(case_.title()), case_style, list_of(case_.facts()), charts_of(case_),
        evidence.empty() ? "" : "<h2>Evidence</h2>" + evidence, table(), notes(), segments());
  }

 private:
  /// Null if the file has no room for it.
  const JournalPiece* piece_for(const ListedViolation& one) {
    const Visit& visit = case_.record.visits[one.visit];
    const Tick first = one.tick - Tick((seconds_before_violation * visit.tick_rate) + 1);
    // One that is near the last extends it, since they would share a checkpoint.
    const Tick near(std::int64_t{10} * std::max(visit.tick_rate, 30));
    const bool extends = !pieces_.empty() && pieces_.back().room == visit.room &&
                         first <= pieces_.back().last + near;
    JournalPiece piece = extends ? pieces_.back() : JournalPiece{visit.room, "", first};
    piece.last = one.tick;
    piece.segments = journal::excerpt_of(piece.room, piece.first, piece.last);
    std::size_t size = 0;
    for (std::size_t i = 0; i + (extends ? 1 : 0) < pieces_.size(); ++i)
      size += size_of(pieces_[i]);
    if (piece.segments.empty() || size + size_of(piece) > most_journal_bytes) return nullptr;
    if (extends) return &(pieces_.back() = std::move(piece));
    const auto earlier = std::ranges::count(pieces_, visit.room, &JournalPiece::room);
    piece.folder = visit.room.filename().string();
    std::ranges::replace_if(piece.folder, std::not_fn(is_plain), '_');
    if (earlier > 0) piece.folder += fmt::format("-part{}", earlier + 1);
    return &pieces_.emplace_back(std::move(piece));
  }

  static bool is_plain(char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '-';
  }

  static std::size_t size_of(const JournalPiece& piece) {
    std::size_t size = 0;
    for (const auto& [name, bytes] : piece.segments) size += bytes.size();
    return size;
  }

  std::string section_for(const ListedViolation& one) {
    const Visit& visit = case_.record.visits[one.visit];
    const auto found = findings_for(visit.room, one.sequence, [](const journal::Item&) {});
    const Sheet* sheet = found ? std::get_if<Sheet>(&*found) : nullptr;
    if (sheet == nullptr)
      return fmt::format("<p>Result {} cannot be shown: {}.</p>", one.sequence,
                         escaped_for_html(found ? "" : found.error()));
    const JournalPiece* piece = piece_for(one);
    auto facts = sheet->facts;
    facts.emplace_back("Where",
                       fmt::format("In the room {}, on tick {}, at {}.", in_quotes(visit.id),
                                   one.tick.count, journal::format_time(one.time)));
    if (!sheet->verified)
      facts.emplace_back("Doubt", "Running these ticks again did not give what was recorded.");
    facts.emplace_back("To check it",
                       piece == nullptr ? "Its piece of journal is too large for this file."
                                        : fmt::format("riposte explain FILE --room {} --result {}",
                                                      piece->folder, one.sequence));
    return fmt::format("<section><h3>{}</h3>{}{}</section>\n", escaped_for_html(sheet->headline),
                       list_of(facts), sheet->svg);
  }

  [[nodiscard]] std::string table() const {
    const std::deque<ListedViolation>& listed = case_.record.listed;
    if (listed.empty()) return "";
    const std::size_t shown = std::min(listed.size(), most_rows);
    std::string html =
        fmt::format("<details><summary>The last {} of its {} violations</summary><table>", shown,
                    case_.record.violations);
    for (std::size_t i = listed.size() - shown; i < listed.size(); ++i) {
      const Violation& violation = listed[i].violation;
      html += fmt::format("<tr><td>{}<td><bdi>{}</bdi><td>{}<td>score {:.1f}\n",
                          journal::format_time(listed[i].time),
                          escaped_for_html(printable(case_.record.visits[listed[i].visit].id)),
                          offence_in_words(violation.offence, violation.excess), violation.score);
    }
    return html + "</table></details>\n";
  }

  /// Everyone whom the pieces name.
  [[nodiscard]] std::set<std::string> players_held() const {
    std::set<std::string> players;
    for (const JournalPiece& piece : pieces_) {
      players.merge(journal::players_in(piece.segments));
    }
    players.erase("");
    return players;
  }

  [[nodiscard]] std::string notes() const {
    const std::string html =
        "<h2>Whose data this file holds</h2><p>The record of this player, and the hit rates and "
        "rewinds of others without their names.";
    if (pieces_.empty()) return html + " It holds no journal.</p>\n";
    std::vector<std::string> names;
    for (const std::string& player : players_held())
      names.push_back("<bdi>" + escaped_for_html(in_quotes(player)) + "</bdi>");
    return html +
           fmt::format(R"( It also holds {} of the journal. That includes the game's files and
scripts, and whatever the room knew of everyone in it: ids, names, positions, inputs, properties,
parcels and messages. It includes no token or key.</p><p>The journal names {}: {}.</p>
<h2>To verify it</h2><p><code>riposte replay FILE --verify</code> runs those ticks again on any
machine, and <code>riposte view FILE</code> plays them. That shows that the verdicts follow from the
inputs. It cannot show who recorded the inputs, nor that this page's text is unedited: the command
under each violation gives its evidence afresh.</p>
)",
                       pluralized(pieces_.size(), "piece"), pluralized(names.size(), "player"),
                       fmt::join(names, ", "));
  }

  [[nodiscard]] std::string segments() const {
    std::string html;
    for (const JournalPiece& piece : pieces_) {
      for (const auto& [name, bytes] : piece.segments)
        html += fmt::format("{}{}/{}\">{}</script>\n", segment_tag, piece.folder, name,
                            to_base64(bytes));
    }
    return html;
  }

  const Case& case_;
  std::vector<JournalPiece> pieces_;
};

}  // namespace

std::string html_of(const Case& found) { return CaseWriter(found).write(); }

}  // namespace riposte::review
