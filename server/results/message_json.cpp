#include "results/message_json.hpp"

#include <cmath>

#include <fmt/format.h>
#include <google/protobuf/descriptor.pb.h>

#include "config/json.hpp"
#include "text/base64.hpp"

namespace riposte {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::FieldOptions;
using google::protobuf::Message;

/// One value of a field. `index` is -1 unless the field is repeated.
struct FieldValue {
  const Message& message;
  const FieldDescriptor& field;
  int index = -1;

  template <class Single, class Repeated>
  [[nodiscard]] decltype(auto) get(Single single, Repeated repeated) const {
    const auto* reflection = message.GetReflection();
    return index < 0 ? (reflection->*single)(message, &field)
                     : (reflection->*repeated)(message, &field, index);
  }

  [[nodiscard]] const Message& part() const {
    const auto* reflection = message.GetReflection();
    return index < 0 ? reflection->GetMessage(message, &field)
                     : reflection->GetRepeatedMessage(message, &field, index);
  }
};

std::string scalar_of(const FieldValue& slot) {
  using R = google::protobuf::Reflection;
  const auto wide = [&](auto number) {
    const bool quoted = slot.field.options().jstype() == FieldOptions::JS_STRING;
    return quoted ? fmt::format("\"{}\"", number) : fmt::to_string(number);
  };
  switch (slot.field.cpp_type()) {
    case FieldDescriptor::CPPTYPE_BOOL:
      return fmt::to_string(slot.get(&R::GetBool, &R::GetRepeatedBool));
    case FieldDescriptor::CPPTYPE_INT32: return wide(slot.get(&R::GetInt32, &R::GetRepeatedInt32));
    case FieldDescriptor::CPPTYPE_INT64: return wide(slot.get(&R::GetInt64, &R::GetRepeatedInt64));
    case FieldDescriptor::CPPTYPE_UINT32:
      return wide(slot.get(&R::GetUInt32, &R::GetRepeatedUInt32));
    case FieldDescriptor::CPPTYPE_UINT64:
      return wide(slot.get(&R::GetUInt64, &R::GetRepeatedUInt64));
    case FieldDescriptor::CPPTYPE_DOUBLE: {
      const double number = slot.get(&R::GetDouble, &R::GetRepeatedDouble);
      return std::isfinite(number) ? fmt::to_string(number) : "\"NaN\"";
    }
    case FieldDescriptor::CPPTYPE_STRING: {
      const std::string text = slot.get(&R::GetString, &R::GetRepeatedString);
      return json_string(slot.field.type() == FieldDescriptor::TYPE_BYTES ? to_base64(text) : text);
    }
    default: return "null";  // No message of ours that is given as JSON has an enum or a float.
  }
}

void append_value(std::string& out, const FieldValue& slot) {
  if (slot.field.is_map()) {
    out += scalar_of({slot.part(), *slot.field.message_type()->map_key()}) + ':';
    append_value(out, {slot.part(), *slot.field.message_type()->map_value()});
  } else if (slot.field.message_type() != nullptr) {
    append_json(out, slot.part());
  } else {
    out += scalar_of(slot);
  }
}

void append_field(std::string& out, const Message& message, const FieldDescriptor& field) {
  out.append("\"").append(field.name()).append("\":");
  if (!field.is_repeated()) {
    append_value(out, {message, field});
    return;
  }
  out += field.is_map() ? '{' : '[';
  for (int i = 0; i < message.GetReflection()->FieldSize(message, &field); ++i) {
    if (i > 0) out += ',';
    append_value(out, {message, field, i});
  }
  out += field.is_map() ? '}' : ']';
}

}  // namespace

void append_json(std::string& out, const Message& message) {
  out += '{';
  for (int i = 0; i < message.GetDescriptor()->field_count(); ++i) {
    const FieldDescriptor& field = *message.GetDescriptor()->field(i);
    if (field.has_presence() && !message.GetReflection()->HasField(message, &field)) continue;
    if (out.back() != '{') out += ',';
    append_field(out, message, field);
  }
  out += '}';
}

}  // namespace riposte
