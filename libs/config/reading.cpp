#include "config/reading.hpp"

#include <algorithm>
#include <charconv>
#include <ranges>
#include <tuple>

#include <fmt/format.h>

#include "text/text.hpp"

namespace riposte {
namespace {

bool is_within(std::string_view field, std::string_view part) {
  return field.starts_with(part) && (field.size() == part.size() || field[part.size()] == '.');
}

/// The place of the field or, if it is not written, of the nearest part that would hold it.
Place place_of(std::string_view field, const Value& value) {
  const auto after = [&](std::size_t length) {
    return field.substr(std::min(length + 1, field.size()));
  };
  if (const auto* table = std::get_if<Value::Table>(&value.data)) {
    const Member* best = nullptr;  // The longest, since a name can hold dots.
    for (const Member& member : *table) {
      if (is_within(field, member.key) && (best == nullptr || member.key.size() > best->key.size()))
        best = &member;
    }
    if (best != nullptr) return place_of(after(best->key.size()), best->value);
  } else if (const auto* list = std::get_if<Value::List>(&value.data)) {
    std::size_t index = list->size();
    const char* end = std::from_chars(field.begin(), field.end(), index).ptr;
    if (index < list->size())
      return place_of(after(static_cast<std::size_t>(end - field.begin())), (*list)[index]);
  }
  return value.place;
}

}  // namespace

std::string describe(const Mistake& mistake) {
  if (mistake.line == 0) return fmt::format("{}: {}", printable(mistake.file), mistake.message);
  return fmt::format("{}:{}: {}", printable(mistake.file), mistake.line, mistake.message);
}

void Reading::add(Place place, std::string field, std::string message) {
  if (full()) return;
  if (mistakes_.size() == max_mistakes)
    message = "there are more mistakes; these are the first 200";
  mistakes_.push_back({std::string(place.file), place.line, std::move(field), std::move(message)});
}

bool Reading::take_hint(std::size_t words) {
  constexpr std::size_t most_compared = 100'000;
  if (words_compared_ >= most_compared) return false;
  words_compared_ += words;
  return true;
}

void Reading::rename(std::string field, std::string written) {
  renames_.emplace_back(std::move(field), std::move(written));
}

void Reading::add(std::span<const Flaw> flaws, const std::string& part) {
  for (const Flaw& flaw : flaws) {
    if (full()) return;
    const std::string field = as_written(part.empty() ? flaw.field : part + "." + flaw.field);
    if (!gave_up_on(field))
      add(place_of(field, *root_), field, printable(field + " " + flaw.problem));
  }
}

std::string Reading::as_written(std::string field) const {
  for (const auto& [from, to] : renames_) {
    if (is_within(field, from)) field.replace(0, from.size(), to);
  }
  return field;
}

bool Reading::gave_up_on(std::string_view field) const {
  if (given_up_.contains(field) || given_up_.contains("")) return true;
  const std::size_t dot = field.rfind('.');
  return dot != std::string_view::npos && gave_up_on(field.substr(0, dot));
}

std::vector<Mistake> Reading::take() {
  const auto listed =
      mistakes_.begin() + std::min<std::ptrdiff_t>(std::ssize(mistakes_), max_mistakes);
  std::ranges::sort(mistakes_.begin(), listed, {}, [](const Mistake& mistake) {
    return std::tie(mistake.file, mistake.line, mistake.message);
  });
  return std::move(mistakes_);
}

}  // namespace riposte
