// The commands that change an entity outright, which only the program that runs a world gives.
#pragma once

#include <optional>

#include "systems/step.hpp"

namespace riposte {

using Answer = std::optional<Refusal>;

Answer obey(const Teleport& command, Entity& entity, Step& step);
Answer obey(const SwitchCollider& command, Entity& entity, Step& step);
Answer obey(const PoseCollider& command, Entity& entity, Step& step);
Answer obey(const SetTeam& command, Entity& entity, Step& step);
Answer obey(const SetSkill& command, Entity& entity, Step& step);
Answer obey(const SetCooldown& command, Entity& entity, Step& step);
Answer obey(const SetAttribute& command, Entity& entity, Step& step);
Answer obey(const SetHealth& command, Entity& entity, Step& step);
Answer obey(const SetResource& command, Entity& entity, Step& step);
Answer obey(const GiveStatus& command, Entity& entity, Step& step);
Answer obey(const EndStatus& command, Entity& entity, Step& step);
Answer obey(const Revive& command, Entity& entity, Step& step);
Answer obey(const Reveal& command, Entity& entity, Step& step);

}  // namespace riposte
