#include "game_file/formulas.hpp"

#include <fmt/format.h>

namespace riposte {
namespace {

template <class Unit>
double count_in(const Node& node) {
  Unit value{};
  read(node, value);
  return static_cast<double>(value.count);
}

/// It can be negative.
double read_time(const Node& node) {
  const auto* text = std::get_if<std::string>(&node.value().data);
  if (text != nullptr && text->starts_with('-'))
    return -read_time(
        node.with({text->substr(1).starts_with('-') ? "" : text->substr(1), node.value().place}));
  Duration time{};
  read(node, time);
  return static_cast<double>(time.count());
}

/// A base is in whole steps of its unit. A ratio can be finer.
double read_term(const Node& node, Measure measure, bool is_base) {
  switch (measure) {
    case Measure::whole: return is_base ? count_in<Health>(node) : node.number().value_or(0);
    case Measure::metres:
      return is_base ? count_in<Length>(node) : node.number().value_or(0) * 1000;
    case Measure::degrees: return is_base ? count_in<Angle>(node) : node.number().value_or(0) * 100;
    case Measure::time: return read_time(node);
    case Measure::plain: break;
  }
  return node.number().value_or(0);
}

ByRank read_ranks(const Node& node, Measure measure, bool is_base) {
  ByRank values;
  const auto* list = std::get_if<Value::List>(&node.value().data);
  if (list == nullptr) return {read_term(node, measure, is_base)};
  if (list->empty() || list->size() > max_rank)
    node.fail("must list a value for each of 1 to 1,000 ranks");
  for (const Value& item : *list) values.push_back(read_term(node.with(item), measure, is_base));
  return values;
}

ExpressionId add_expression(const Node& node, bool condition, const Names& names) {
  std::string_view text = std::get<std::string>(node.value().data);
  if (text.starts_with('=')) text.remove_prefix(1);
  const Place place = node.value().place;
  names.expressions.push_back({std::string(text),
                               {node.path(), std::string(place.file), static_cast<int>(place.line)},
                               condition});
  return ExpressionId{static_cast<std::uint32_t>(names.expressions.size() - 1)};
}

/// An expression counts in metres, degrees and seconds.
double steps_in_unit(Measure measure) {
  if (measure == Measure::metres || measure == Measure::time) return 1000;
  return measure == Measure::degrees ? 100 : 1;
}

}  // namespace

bool is_expression(const Node& node) {
  const auto* text = std::get_if<std::string>(&node.value().data);
  return text != nullptr && text->starts_with('=');
}

void ScaledFields::condition(std::string_view key, Predicate& out) {
  const auto found = find(key);
  if (!found) return;
  if (found->is<std::string>()) {
    out = add_expression(*found, true, names);
  } else {
    found->expected(R"(a Lua expression in quotes, such as "target.health < 100")");
  }
}

Formula read_formula(const Node& node, Measure measure, const Names& names) {
  if (is_expression(node))
    return {{},
            {{.per_point = {steps_in_unit(measure)},
              .expression = add_expression(node, false, names)}}};
  if (node.is<std::string>() && measure != Measure::time) {
    node.expected(R"(a number, or an expression that starts with "=")");
    return {};
  }
  if (!node.is<Value::Table>()) return {read_ranks(node, measure, true)};
  Formula formula;
  const auto add_ratio = [&](const std::string& name, const Node& value, bool of_target) {
    const auto attribute = names.attributes.find_key<AttributeId>(name, value);
    formula.ratios.push_back(
        {attribute.value_or(AttributeId{}), read_ranks(value, measure, false), of_target});
  };
  for (const auto& [key, value] : node.named()) {
    if (key == "base") {
      formula.base = read_ranks(value, measure, true);
    } else if (key == "target") {
      for (const auto& [name, ratio] : value.named()) add_ratio(name, ratio, true);
    } else {
      add_ratio(key, value, false);
    }
  }
  return formula;
}

void ScaledFields::only_with(std::string_view other, std::initializer_list<std::string_view> keys) {
  for (const std::string_view key : keys) {
    if (const auto found = find(key)) found->fail(fmt::format("only goes with {}", other));
  }
}

}  // namespace riposte
