// Reads a document as a message. It takes protobuf's own form of JSON, and names the field at
// fault.
#pragma once

#include <google/protobuf/message.h>

#include "config/value.hpp"
#include "control/control_request.hpp"

namespace riposte {

/// A number or a flag can be given as text. A point can be given as a list of its fields.
std::optional<Problem> read_message(const Value& value, google::protobuf::Message& out);

}  // namespace riposte
