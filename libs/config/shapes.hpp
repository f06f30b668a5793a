// Areas and bodies, as game files and `riposte judge` both write them.
#pragma once

#include <functional>

#include "config/fields.hpp"

namespace riposte {

/// The keys `at` and `yaw`, both optional.
void read_pose(Fields& fields, Position& at, Angle& yaw);
/// For a table that has other keys beside the body's.
void read_body(Fields& fields, Body& out);

/// Returns whether it has taken the size. If not, it is read as a constant.
using ReadSize = std::function<bool(const Node& node, Dimension dimension)>;

void read(const Node& node, Area& out, const ReadSize& read_size = {});
void read(const Node& node, Body& out);

}  // namespace riposte
