// An entity's cooldowns and resources, to and from their message.
#pragma once

#include "riposte/v1/snapshot.pb.h"
#include "riposte/views.hpp"

namespace riposte::wire {

void encode(const Kit& kit, v1::Kit& out);
Kit decode(const v1::Kit& message);

}  // namespace riposte::wire
