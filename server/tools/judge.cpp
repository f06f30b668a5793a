#include "tools/judge.hpp"

#include <fmt/format.h>

#include "config/shapes.hpp"

namespace riposte {
namespace {

std::string judge_case(const Node& question) {
  Area area;
  Body body;
  read_table(question, "case", [&](Fields& fields) {
    fields.require("area", area);
    fields.require("body", body);
    fields.allow_others();
  });
  question.reading().add(check(area), "area");
  question.reading().add(check(body), "body");
  if (!question.reading().clean()) return {};

  const Verdict verdict = judge(area, body);
  const std::optional<Position> point = impact(area, body);
  return fmt::format(R"("hit":{},"gap":{},"gap_y":{}{})", verdict.hit, rounded_metres(verdict.gap),
                     rounded_metres(verdict.gap_y),
                     point ? R"(,"impact":)" + position_json(*point) : "");
}

}  // namespace

Answer judge_line(std::string_view text, std::uint64_t line) {
  return answer_line(text, line, judge_case);
}

int run_judge(const std::string& file) { return answer_lines(file, "judged", judge_case); }

}  // namespace riposte
