// Parses TOML.
#pragma once

#include <string>
#include <string_view>

#include <tl/expected.hpp>

#include "config/value.hpp"

namespace riposte {

/// The values' places borrow `file`.
tl::expected<Value, Mistake> parse_toml(std::string_view text, std::string_view file);

}  // namespace riposte
