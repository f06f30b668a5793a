#include "tools/json_lines.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>

#include <fmt/format.h>

#include "config/exit_status.hpp"
#include "config/json.hpp"
#include "text/text.hpp"

namespace riposte {
namespace {

Answer refusal(std::string_view id, std::uint64_t line, std::span<const Mistake> mistakes) {
  std::string error = fmt::format("line {}: ", line);
  for (const Mistake& mistake : mistakes) {
    if (&mistake != mistakes.data()) error += "; ";
    if (!mistake.message.starts_with(mistake.field)) error += mistake.field + ": ";
    error += mistake.message;
  }
  return {fmt::format(R"({{"id":{},"error":{}}})", id, json_string(error)), true};
}

Answer refusal(std::uint64_t line, std::string message) {
  return refusal("null", line, std::array{Mistake{.message = std::move(message)}});
}

/// Cuts a stream into lines, and prints the answer to each.
class Answers {
 public:
  explicit Answers(AnswerQuestion answer) : answer_(std::move(answer)) {}

  void take(std::string_view bytes) {
    for (std::size_t end = 0; end != std::string_view::npos; bytes.remove_prefix(end + 1)) {
      end = bytes.find('\n');
      if (text_.size() <= max_json_line) text_.append(bytes.substr(0, end));
      if (end != std::string_view::npos) end_line();
    }
  }

  void end_line() {
    ++line_;
    if (text_.find_first_not_of(" \t\r") != std::string::npos && text_ != "\xEF\xBB\xBF") {
      const Answer answer = answer_line(text_, line_, answer_);
      bad_ += answer.bad ? 1 : 0;
      fmt::print("{}\n", answer.json);
    }
    text_.clear();
  }

  [[nodiscard]] std::uint64_t bad() const { return bad_; }

 private:
  AnswerQuestion answer_;
  std::string text_;
  std::uint64_t line_ = 0;
  std::uint64_t bad_ = 0;
};

int fail(const std::string& file, const std::string& problem) {
  fmt::print(stderr, "{}: {}\n", file == "-" ? "standard input" : printable(file), problem);
  return exit_status::unusable_input;
}

}  // namespace

Answer answer_line(std::string_view text, std::uint64_t line, const AnswerQuestion& answer) {
  if (text.size() > max_json_line)
    return refusal(line, "the line is longer than the limit of 1 MiB");
  const JsonLine json = parse_json(text, {.line = line});
  if (json.mistake) return refusal(json.id, line, {&*json.mistake, 1});

  Reading reading(json.value, Writer::program);
  const std::string members = answer(Node(reading));
  if (!reading.clean()) return refusal(json.id, line, reading.take());
  return {fmt::format(R"({{"id":{},{}}})", json.id, members)};
}

int answer_lines(const std::string& file, std::string_view verb, const AnswerQuestion& answer) {
  const int input = file == "-" ? STDIN_FILENO : open(file.c_str(), O_RDONLY | O_CLOEXEC);
  if (input < 0) return fail(file, "cannot be read: " + system_message(errno));

  Answers answers(answer);
  std::array<char, 65'536> block{};
  for (bool first = true;; first = false) {
    const ssize_t size = ::read(input, block.data(), block.size());
    if (size < 0) return fail(file, "cannot be read: " + system_message(errno));
    const std::string_view bytes(block.data(), static_cast<std::size_t>(size));
    if (first && (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF"))) {
      return fail(file, "is saved as UTF-16; save it as UTF-8");
    }
    answers.take(size == 0 ? "\n" : bytes);
    // Before each wait for input, so that a program at the other end of a pipe gets its answers.
    if (std::fflush(stdout) != 0) return fail("standard output", system_message(errno));
    if (size == 0) break;
  }
  if (answers.bad() == 0) return exit_status::done;
  return fail(file, fmt::format("lines that could not be {}: {}", verb, answers.bad()));
}

std::string position_json(Position at) {
  return fmt::format("[{},{},{}]", rounded_metres(at.x.count), rounded_metres(at.y.count),
                     rounded_metres(at.z.count));
}

double rounded_metres(double millimetres) { return std::round(millimetres * 10) / 10'000; }

}  // namespace riposte
