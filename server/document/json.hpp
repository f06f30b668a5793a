// Parses one line of JSON.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "document/value.hpp"

namespace riposte {

struct JsonLine {
  Value value;
  /// The JSON of the top-level key "id", if the parser got that far.
  std::string id = "null";
  std::optional<Mistake> mistake;  ///< Names the field at which the parser stopped.
};

JsonLine parse_json(std::string_view text, Place place);

/// In quotes, escaped, and with anything that is not UTF-8 replaced.
std::string json_string(std::string_view text);

}  // namespace riposte
