#include "config/json.hpp"

#include <algorithm>
#include <limits>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "text/text.hpp"

namespace riposte {
namespace {

using nlohmann::json;

constexpr std::size_t max_json_depth = 32;

/// Such as "line 4, column 7", for the end of that text. A text of one line needs only the column.
std::string place_after(std::string_view text) {
  const auto breaks = std::ranges::count(text, '\n');
  if (breaks == 0) return fmt::format("column {}", text.size());
  return fmt::format("line {}, column {}", breaks + 1, text.size() - text.rfind('\n') - 1);
}

/// Takes the parser's calls. Unlike the library's own tree, it knows where it is when they stop.
class Builder {
 public:
  Builder(std::string_view text, Place place, const JsonOptions& options)
      : text_(text), place_(place), options_(options) {}

  JsonLine take() { return std::move(line_); }

  bool null() { return add({}); }
  bool boolean(bool value) { return note_id(value ? "true" : "false") && add({value}); }
  bool number_integer(std::int64_t value) { return note_id(std::to_string(value)) && add({value}); }
  bool number_unsigned(std::uint64_t value) {
    const bool fits = value <= std::numeric_limits<std::int64_t>::max();
    if (!fits && options_.wide_as_text) return add({std::to_string(value)});
    return note_id(std::to_string(value)) &&
           add(fits ? Value{static_cast<std::int64_t>(value)} : Value{static_cast<double>(value)});
  }
  bool number_float(double value, const std::string& text) { return note_id(text) && add({value}); }
  bool string(std::string& text) {
    if (at_id()) line_.id = json_string(text);
    return add({std::move(text)});
  }
  static bool binary(json::binary_t& /*bytes*/) { return false; }

  bool start_object(std::size_t /*size*/) { return open({Value::Table{}}); }
  bool start_array(std::size_t /*size*/) { return open({Value::List{}}); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }
  bool key(std::string& key) {
    std::get<Value::Table>(open_.back()->data).push_back({std::move(key), {.place = place_}});
    return true;
  }

  bool parse_error(std::size_t position, const std::string& token, const json::exception& error) {
    constexpr int number_overflow = 406;
    if (error.id == number_overflow) return fail("must be a finite number");
    std::string_view read = text_.substr(0, position);
    if (const std::size_t stray = stray_value(token, error.what()); stray > 0) {
      read.remove_suffix(std::min(stray, read.size()));
      return fail("is not valid JSON: a comma is missing after " +
                  place_after(read.substr(0, read.find_last_not_of(" \t\r\n") + 1)));
    }
    const bool not_finite = token.ends_with('N') || token.ends_with('I');
    return fail(fmt::format("is not valid JSON at {}{}", place_after(read),
                            not_finite ? ": NaN and Infinity are not allowed" : ""));
  }

 private:
  /// The length of a value's first token, if the parser met that in place of a comma. Otherwise 0.
  static std::size_t stray_value(std::string_view token, std::string_view error) {
    if (!error.ends_with("expected '}'") && !error.ends_with("expected ']'")) return 0;
    const auto met = [&](std::string_view kind) {
      return error.find(kind) != std::string_view::npos;
    };
    if (met("- unexpected string") || met("- unexpected number")) return token.size();
    return met("- unexpected '{'") || met("- unexpected '['") ? 1 : 0;
  }

  [[nodiscard]] bool at_id() const {
    const auto* table = open_.size() == 1 ? std::get_if<Value::Table>(&open_[0]->data) : nullptr;
    return table != nullptr && !table->empty() && table->back().key == "id";
  }

  bool note_id(const std::string& text) {
    if (at_id()) line_.id = text;
    return true;
  }

  Value& store(Value value) {
    value.place = place_;
    if (open_.empty()) return line_.value = std::move(value);
    if (auto* list = std::get_if<Value::List>(&open_.back()->data))
      return list->emplace_back(std::move(value));
    return std::get<Value::Table>(open_.back()->data).back().value = std::move(value);
  }

  bool add(Value value) {
    if (!count_value()) return false;
    store(std::move(value));
    return hand_over_item();
  }

  bool count_value() {
    line_.too_large = ++values_ > options_.most_values;
    return !line_.too_large || fail(fmt::format("holds more than {} values", options_.most_values));
  }

  /// Just after a value has ended.
  bool hand_over_item() {
    if (open_.size() != 2 || !options_.take_item) return true;
    const auto* root = std::get_if<Value::Table>(&open_[0]->data);
    auto* list = std::get_if<Value::List>(&open_[1]->data);
    if (root == nullptr || list == nullptr || root->back().key != options_.streamed_key)
      return true;
    values_ = values_above_items_;
    const Value item = std::move(list->back());
    list->pop_back();
    return options_.take_item(item);
  }

  bool open(Value value) {
    if (at_id()) return fail("must be a number or text");
    if (open_.size() == max_json_depth) return fail("is nested more than 32 deep");
    if (!count_value()) return false;
    open_.push_back(&store(std::move(value)));
    if (open_.size() == 2) values_above_items_ = values_;
    return true;
  }

  bool close() {
    open_.pop_back();
    return hand_over_item();
  }

  bool fail(const std::string& problem) {
    std::string field;
    for (const Value* value : open_) {
      const auto* table = std::get_if<Value::Table>(&value->data);
      if (table == nullptr || table->empty()) continue;
      field += (field.empty() ? "" : ".") + printable(table->back().key);
    }
    line_.mistake = {"", place_.line, field,
                     (field.empty() ? std::string(options_.whole) : field) + " " + problem};
    return false;
  }

  std::string_view text_;
  Place place_;
  const JsonOptions& options_;
  std::size_t values_ = 0;
  std::size_t values_above_items_ = 0;
  JsonLine line_;
  std::vector<Value*> open_;
};

}  // namespace

JsonLine parse_json(std::string_view text, Place place, const JsonOptions& options) {
  Builder builder(text, place, options);
  json::sax_parse(text, &builder);
  return builder.take();
}

std::string json_string(std::string_view text) {
  return json(text).dump(-1, ' ', false, json::error_handler_t::replace);
}

}  // namespace riposte
