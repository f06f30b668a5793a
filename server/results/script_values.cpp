#include "results/script_values.hpp"

#include <google/protobuf/stubs/common.h>

#include "base/match.hpp"
#include "game_file/id_names.hpp"
#include "results/result.hpp"
#include "text/text.hpp"
#include "wire/geometry.hpp"

namespace riposte {

void write_values(const ScriptValues& values,
                  google::protobuf::Map<std::string, v1::ScriptValue>& out) {
  for (const auto& [name, value] : values) {
    v1::ScriptValue& message = out[name];
    match(
        value, [](std::monostate) {}, [&](bool flag) { message.set_flag(flag); },
        [&](double number) { message.set_number(number); },
        // A variable can hold any bytes that a player has sent.
        [&](const std::string& text) {
          message.set_text(
              google::protobuf::internal::IsStructurallyValidUTF8(text) ? text : printable(text));
        },
        [&](EntityId entity) { message.set_entity(wire::number(entity)); },
        [&](Position at) { write_position(at, *message.mutable_position()->mutable_at()); });
  }
}

}  // namespace riposte
