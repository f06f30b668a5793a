// Turns an input into its message.
#pragma once

#include "riposte/client/session.hpp"
#include "riposte/v1/session.pb.h"

namespace riposte::client {

void encode(const Input& input, v1::Input& out);

}  // namespace riposte::client
