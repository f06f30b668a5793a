// Turns a batch's item into a command. Backends and scenarios both give their actions through this.
#pragma once

#include "control/control_request.hpp"
#include "control/name_index.hpp"
#include "riposte/world.hpp"

namespace riposte {

/// Whether the item's action is about an entity, which the item must then name.
bool needs_subject(const v1::Item& item);

/// `subject` is that entity, or a blank view. It gives nothing for an action that is no command,
/// such as a kick. A cast has no sequence yet. A problem's field is a path within the item.
tl::expected<std::optional<Command>, Problem> command_of(const v1::Item& item,
                                                         const EntityView& subject,
                                                         const World& world, NameIndex& names);

}  // namespace riposte
