#include "config/spelling.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include "text/text.hpp"

namespace riposte {
namespace {

constexpr std::size_t longest_word = 64;
constexpr std::size_t most_listed = 40;

/// Insertions, deletions, changes, and swaps of neighbours.
std::size_t edits_between(std::string_view a, std::string_view b) {
  std::vector<std::size_t> older(b.size() + 1);
  std::vector<std::size_t> old(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    older.swap(old);
    old.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({old[j] + 1, row[j - 1] + 1, old[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      const bool swapped = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
      if (swapped) row[j] = std::min(row[j], older[j - 2] + 1);
    }
  }
  return row.back();
}

}  // namespace

std::optional<std::string_view> closest(std::string_view word,
                                        std::span<const std::string_view> known) {
  if (word.size() > longest_word) return std::nullopt;
  std::optional<std::string_view> best;
  std::size_t to_beat = std::max<std::size_t>(word.size() / 3, 1) + 1;
  const std::string lower = lower_case(word);
  for (const std::string_view candidate : known) {
    const std::size_t least_edits =
        std::max(word.size(), candidate.size()) - std::min(word.size(), candidate.size());
    if (candidate.size() > longest_word || least_edits >= to_beat) continue;
    const std::size_t edits = edits_between(lower, lower_case(candidate));
    if (edits < to_beat) best = candidate;
    to_beat = std::min(to_beat, edits);
  }
  return best;
}

std::string suggestion(std::string_view word, std::span<const std::string_view> known) {
  if (const auto best = closest(word, known)) return "did you mean " + in_quotes(*best) + "?";
  if (known.empty()) return "there are none";
  std::string list = known.size() == 1 ? "expected " : "expected one of ";
  for (std::size_t i = 0; i < std::min(known.size(), most_listed); ++i) {
    list += (i == 0 ? "" : ", ") + printable(known[i]);
  }
  return known.size() > most_listed ? list + " and more" : list;
}

}  // namespace riposte
