// Parses JSON: one line of a file, or the body of a request.
#pragma once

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
};

struct JsonOptions {
  std::string_view whole = "the line";  ///< What a mistake calls it.
  bool wide_as_text = false;  ///< A whole number from 2^63 up is kept exact, as its digits.
};

JsonLine parse_json(std::string_view text, Place place, JsonOptions options = {});

/// In quotes, escaped, and with anything that is not UTF-8 replaced.
std::string json_string(std::string_view text);

}  // namespace riposte
