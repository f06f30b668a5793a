// Guesses what a misspelt word was meant to be.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace riposte {

std::optional<std::string_view> closest(std::string_view word,
                                        std::span<const std::string_view> known);

/// Such as `did you mean "radius"?`, or else a list of the known words.
std::string suggestion(std::string_view word, std::span<const std::string_view> known);

}  // namespace riposte
