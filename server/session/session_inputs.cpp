#include "session/session_inputs.hpp"

#include "ops/metrics.hpp"
#include "session/input_commands.hpp"

namespace riposte {
namespace {

bool does_more_than_cast(const v1::Input& input) {
  return input.movement_case() != v1::Input::MOVEMENT_NOT_SET || input.has_face() ||
         input.has_guard() || input.cancel() || input.has_hits();
}

}  // namespace

EntityId SessionInputs::admit(const v1::Input& input, SessionOutputs& outputs) {
  // A client that resumes may repeat what it could not know had arrived.
  if (input.sequence() <= last_applied_) return EntityId::none;
  last_applied_ = input.sequence();
  if (input.entity() == 0) return outputs.self();
  const EntityId named{input.entity()};
  if (std::ranges::count(outputs.interest().observers(), named, &Interest::Observer::id) > 0)
    return named;
  outputs.refuse(CommandRefused{input.sequence(), Refusal::unknown_entity});
  ++forgeries_;
  return EntityId::none;
}

void SessionInputs::pass_on_message(const v1::Input& input, const InputContext& context,
                                    SessionOutputs& outputs) {
  if (!input.has_message() || context.room_log == nullptr) return;
  const auto time_for = [](double bytes) {
    return std::chrono::duration_cast<Instant::duration>(
        std::chrono::duration<double>(bytes / max_said_bytes_a_second));
  };
  const Instant paid =
      std::max(quiet_from_, context.now) + time_for(static_cast<double>(input.message().size()));
  if (paid > context.now + time_for(max_said_burst)) {
    outputs.refuse(CommandRefused{input.sequence(), Refusal::too_fast});
    return;
  }
  quiet_from_ = paid;
  context.room_log->note(journal::Said{outputs.self(), input.sequence(), input.message()});
}

void SessionInputs::take(ClientConnection& client, const InputContext& context,
                         SessionOutputs& outputs, CommandBuffer& commands) {
  const EntityId self = outputs.self();
  for (int replays = client.take_replays(); replays > 0; --replays)
    commands.add(Accuse{self, Offence::replay}, {});
  if (std::exchange(pardon_due_, false)) commands.add(Pardon{self}, {});

  const World& world = context.snapshot.world();
  for (auto& [input, arrived, behind, skipped] :
       client.inputs().take(world.saved_strides(self), outputs.casting(), world.game().tick_rate)) {
    const EntityId entity = admit(input, outputs);
    if (entity == EntityId::none) continue;
    if (skipped) {
      input.clear_stride();
      if (input.has_walk()) input.clear_movement();
    }
    const Rewind measured{
        {}, client.round_trip(), std::chrono::ceil<Duration>(context.now - arrived), behind};
    append_commands(input, entity, {context.snapshot, outputs.interest()}, measured,
                    commands.commands);
    commands.origins.resize(commands.commands.size(), {client.session, input.sequence()});
    pass_on_message(input, context, outputs);
  }
  for (; forgeries_ > 0; --forgeries_) commands.add(Accuse{self, Offence::authority}, {});
}

void SessionInputs::refuse_until(Instant until, ClientConnection& client,
                                 const InputContext& context, SessionOutputs& outputs) {
  while (const auto input = client.inputs().take_oldest(until)) {
    pardon_due_ = true;
    const EntityId entity = admit(*input, outputs);
    if (entity == EntityId::none) continue;
    if (input->has_cast()) {
      outputs.refuse(CastRefused{{entity, SkillId{input->cast().skill()}, input->sequence()},
                                 Refusal::paused});
      metrics::count_refusal(Refusal::paused);
    }
    if (does_more_than_cast(*input) || (input->has_message() && context.room_log == nullptr))
      outputs.refuse(CommandRefused{input->sequence(), Refusal::paused});
    pass_on_message(*input, context, outputs);
  }
}

}  // namespace riposte
