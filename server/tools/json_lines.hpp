// Answers each line of a file of JSON Lines with a line of its own, for `judge` and `path`.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "config/fields.hpp"

namespace riposte {

inline constexpr std::size_t max_json_line = std::size_t{1} << 20U;

struct Answer {
  std::string json;
  bool bad = false;
};

/// Gives the answer's members, with no braces. They are not used if it has reported a mistake.
using AnswerQuestion = std::function<std::string(const Node& question)>;

/// The answer repeats the question's "id".
Answer answer_line(std::string_view text, std::uint64_t line, const AnswerQuestion& answer);

/// Reads standard input if `file` is "-". `verb` is as in "could not be judged". Returns the exit
/// status.
int answer_lines(const std::string& file, std::string_view verb, const AnswerQuestion& answer);

/// As `[x,y,z]`, in metres.
std::string position_json(Position at);
/// In metres, to a tenth of a millimetre.
double rounded_metres(double millimetres);

}  // namespace riposte
