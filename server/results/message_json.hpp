// Writes a message as one line of JSON.
#pragma once

#include <string>

#include <google/protobuf/message.h>

namespace riposte {

/// Any protobuf library can read it back. Unlike theirs, it gives a 64-bit number as a number,
/// unless its field is marked `jstype = JS_STRING`. Keys are as in the `.proto` file, and zeros are
/// written out.
void append_json(std::string& out, const google::protobuf::Message& message);

}  // namespace riposte
