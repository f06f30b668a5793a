#include "control/read_message.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

#include "config/spelling.hpp"
#include "text/base64.hpp"
#include "text/text.hpp"

namespace riposte {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;
using google::protobuf::Reflection;
using MaybeProblem = std::optional<Problem>;

Problem must_be(std::string_view kind) { return {"invalid", "", fmt::format("must be {}", kind)}; }

MaybeProblem within(const std::string& part, const MaybeProblem& problem) {
  return problem ? std::optional(problem->within(part)) : std::nullopt;
}

template <class Number>
std::optional<Number> number_in(const Value& value) {
  if (const auto* text = std::get_if<std::string>(&value.data)) {
    const std::string_view digits = *text;
    Number number{};
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number);
    return error == std::errc{} && end == digits.end() ? std::optional(number) : std::nullopt;
  }
  const auto* whole = std::get_if<std::int64_t>(&value.data);
  const auto* real = std::get_if<double>(&value.data);
  if constexpr (std::is_floating_point_v<Number>) {
    if (whole != nullptr) return static_cast<double>(*whole);
    return real != nullptr ? std::optional(*real) : std::nullopt;
  } else {
    // Past 2^53, a number with a point may have been rounded to another's id.
    if (real != nullptr && *real == std::trunc(*real) && std::abs(*real) < 0x1p53)
      return number_in<Number>({static_cast<std::int64_t>(*real)});
    return whole != nullptr && std::in_range<Number>(*whole)
               ? std::optional(static_cast<Number>(*whole))
               : std::nullopt;
  }
}

std::optional<bool> flag_in(const Value& value) {
  if (const auto* flag = std::get_if<bool>(&value.data)) return *flag;
  const auto* text = std::get_if<std::string>(&value.data);
  if (text == nullptr || (lower_case(*text) != "true" && lower_case(*text) != "false"))
    return std::nullopt;
  return lower_case(*text) == "true";
}

/// One value of a field.
struct Target {
  Message& message;
  const FieldDescriptor& field;

  template <class Kind, class Setter>
  [[nodiscard]] MaybeProblem store(std::optional<Kind> value, Setter set, Setter add,
                                   std::string_view kind) const {
    if (!value) return must_be(kind);
    (message.GetReflection()->*(field.is_repeated() ? add : set))(&message, &field,
                                                                  std::move(*value));
    return std::nullopt;
  }

  [[nodiscard]] MaybeProblem read(const Value& value) const {
    using R = Reflection;
    constexpr std::string_view narrow = "a whole number that fits 32 bits";
    switch (field.cpp_type()) {
      case FieldDescriptor::CPPTYPE_BOOL:
        return store(flag_in(value), &R::SetBool, &R::AddBool, "true or false");
      case FieldDescriptor::CPPTYPE_INT32:
        return store(number_in<std::int32_t>(value), &R::SetInt32, &R::AddInt32, narrow);
      case FieldDescriptor::CPPTYPE_UINT32:
        return store(number_in<std::uint32_t>(value), &R::SetUInt32, &R::AddUInt32,
                     "a whole number from 0 to 2^32 - 1");
      case FieldDescriptor::CPPTYPE_INT64:
        return store(number_in<std::int64_t>(value), &R::SetInt64, &R::AddInt64, "a whole number");
      case FieldDescriptor::CPPTYPE_UINT64:
        return store(number_in<std::uint64_t>(value), &R::SetUInt64, &R::AddUInt64,
                     "a whole number from 0 to 2^64 - 1");
      case FieldDescriptor::CPPTYPE_DOUBLE:
        return store(number_in<double>(value), &R::SetDouble, &R::AddDouble, "a number");
      case FieldDescriptor::CPPTYPE_STRING: return read_text(std::get_if<std::string>(&value.data));
      default: return read_message(value, part());
    }
  }

  [[nodiscard]] MaybeProblem read_text(const std::string* text) const {
    const bool bytes = field.type() == FieldDescriptor::TYPE_BYTES;
    std::optional<std::string> value;
    if (text != nullptr) value = bytes ? from_base64(*text) : *text;
    return store(std::move(value), &Reflection::SetString, &Reflection::AddString,
                 bytes ? "text in base64" : "text in quotes");
  }

  [[nodiscard]] Message& part() const {
    const Reflection& reflection = *message.GetReflection();
    return *(field.is_repeated() ? reflection.AddMessage(&message, &field)
                                 : reflection.MutableMessage(&message, &field));
  }
};

MaybeProblem read_map(const Value& value, const Target& target) {
  const auto* table = std::get_if<Value::Table>(&value.data);
  if (table == nullptr) return must_be("an object");
  for (const Member& member : *table) {
    Message& entry = target.part();
    entry.GetReflection()->SetString(&entry, entry.GetDescriptor()->map_key(), member.key);
    if (const auto problem = Target{entry, *entry.GetDescriptor()->map_value()}.read(member.value))
      return problem->within(printable(member.key));
  }
  return std::nullopt;
}

MaybeProblem read_field(const Value& value, const Target& target) {
  if (target.field.is_map()) return read_map(value, target);
  if (!target.field.is_repeated()) return target.read(value);
  const auto* list = std::get_if<Value::List>(&value.data);
  if (list == nullptr) return must_be("a list");
  for (std::size_t i = 0; i < list->size(); ++i) {
    if (const auto problem = target.read((*list)[i])) return problem->within(std::to_string(i));
  }
  return std::nullopt;
}

MaybeProblem read_member(const Member& member, Message& out) {
  const auto& type = *out.GetDescriptor();
  const FieldDescriptor* field = type.FindFieldByName(member.key);
  if (field == nullptr) field = type.FindFieldByCamelcaseName(member.key);
  if (field == nullptr) {
    std::vector<std::string_view> known;
    known.reserve(static_cast<std::size_t>(type.field_count()));
    for (int i = 0; i < type.field_count(); ++i) known.emplace_back(type.field(i)->name());
    return Problem{"invalid", printable(member.key),
                   "is an unknown key; " + suggestion(member.key, known)};
  }
  if (std::holds_alternative<std::monostate>(member.value.data)) return std::nullopt;
  const Reflection& reflection = *out.GetReflection();
  if (field->is_repeated() ? reflection.FieldSize(out, field) > 0 : reflection.HasField(out, field))
    return Problem{"invalid", field->name(), "is given twice"};
  if (const auto* choice = field->real_containing_oneof();
      choice != nullptr && reflection.HasOneof(out, choice))
    return Problem{
        "invalid", field->name(),
        "cannot stand beside " + reflection.GetOneofFieldDescriptor(out, choice)->name()};
  return within(field->name(), read_field(member.value, {out, *field}));
}

}  // namespace

MaybeProblem read_message(const Value& value, Message& out) {
  const auto& type = *out.GetDescriptor();
  const bool is_point =
      &type == v1::Spot::descriptor() || &type == v1::AreaSpec::Corner::descriptor();
  if (const auto* list = std::get_if<Value::List>(&value.data); list != nullptr && is_point) {
    if (list->size() != 2)
      return must_be(fmt::format("[{}, {}]", type.field(0)->name(), type.field(1)->name()));
    const auto problem = Target{out, *type.field(0)}.read(list->front());
    return problem ? problem : Target{out, *type.field(1)}.read(list->back());
  }
  const auto* table = std::get_if<Value::Table>(&value.data);
  if (table == nullptr) return must_be("an object, such as {}");
  for (const Member& member : *table) {
    if (auto problem = read_member(member, out)) return problem;
  }
  return std::nullopt;
}

}  // namespace riposte
