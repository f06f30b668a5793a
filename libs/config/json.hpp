// Parses JSON: one line of a file, or the body of a request.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "config/value.hpp"

namespace riposte {

struct JsonLine {
  Value value;
  /// The JSON of the top-level key "id", if the parser got that far.
  std::string id = "null";
  std::optional<Mistake> mistake;  ///< Names the field at which the parser stopped.
  bool too_large = false;          ///< That mistake is `most_values`.
};

struct JsonOptions {
  std::string_view whole = "the line";  ///< What a mistake calls it.
  bool wide_as_text = false;  ///< A whole number from 2^63 up is kept exact, as its digits.
  std::size_t most_values = SIZE_MAX;  ///< That it holds at once.
  /// The items of the top-level list with this key are handed to `take_item` as they are read, and
  /// are not kept. If that returns false, parsing stops with no mistake.
  std::string_view streamed_key;
  std::function<bool(const Value&)> take_item;
};

JsonLine parse_json(std::string_view text, Place place, const JsonOptions& options = {});

/// In quotes, escaped, and with anything that is not UTF-8 replaced.
std::string json_string(std::string_view text);

}  // namespace riposte
