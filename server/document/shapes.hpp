// Areas and bodies, as game files and `riposte judge` both write them.
#pragma once

#include "document/fields.hpp"
#include "riposte/geometry.hpp"

namespace riposte {

/// The keys `at` and `yaw`, both optional.
void read_pose(Fields& fields, Position& at, Angle& yaw);
/// For a table that has other keys beside the body's.
void read_body(Fields& fields, Body& out);

void read(const Node& node, Area& out);
void read(const Node& node, Body& out);

}  // namespace riposte
