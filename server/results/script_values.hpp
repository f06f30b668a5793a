// A script's values, as a backend is given them.
#pragma once

#include "riposte/v1/results.pb.h"
#include "riposte/variables.hpp"

namespace riposte {

void write_values(const ScriptValues& values,
                  google::protobuf::Map<std::string, v1::ScriptValue>& out);

}  // namespace riposte
