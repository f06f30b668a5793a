// What only an entity's owner is told of it, to and from its messages.
#pragma once

#include "riposte/prediction.hpp"
#include "riposte/v1/session.pb.h"
#include "riposte/views.hpp"
#include "wire/writer.hpp"

namespace riposte::wire {

void encode(const Kit& kit, v1::Kit& out);
Kit decode(const v1::Kit& message);

/// As a field of an update.
void append_gait(Writer& out, const Gait& gait);
Gait decode(const v1::Gait& message);

}  // namespace riposte::wire
