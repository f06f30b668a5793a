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

/// Takes the parser's calls. Unlike the library's own tree, it knows where it is when they stop.
class Builder {
 public:
  Builder(Place place, JsonOptions options) : place_(place), options_(options) {}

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

  bool parse_error(std::size_t column, const std::string& token, const json::exception& error) {
    constexpr int number_overflow = 406;
    if (error.id == number_overflow) return fail("must be a finite number");
    const bool not_finite = token.ends_with('N') || token.ends_with('I');
    return fail(fmt::format("is not valid JSON at column {}{}", column,
                            not_finite ? ": NaN and Infinity are not allowed" : ""));
  }

 private:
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
    store(std::move(value));
    return true;
  }

  bool open(Value value) {
    if (at_id()) return fail("must be a number or text");
    if (open_.size() == max_json_depth) return fail("is nested more than 32 deep");
    open_.push_back(&store(std::move(value)));
    return true;
  }

  bool close() {
    open_.pop_back();
    return true;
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

  Place place_;
  JsonOptions options_;
  JsonLine line_;
  std::vector<Value*> open_;
};

}  // namespace

JsonLine parse_json(std::string_view text, Place place, JsonOptions options) {
  Builder builder(place, options);
  json::sax_parse(text, &builder);
  return builder.take();
}

std::string json_string(std::string_view text) {
  return json(text).dump(-1, ' ', false, json::error_handler_t::replace);
}

}  // namespace riposte
