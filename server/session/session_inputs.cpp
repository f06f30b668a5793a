#include "session/session_inputs.hpp"

#include "ops/metrics.hpp"
#include "riposte/script.hpp"
#include "session/input_commands.hpp"

namespace riposte {
namespace {

bool does_more_than_cast(const v1::Input& input) {
  return input.movement_case() != v1::Input::MOVEMENT_NOT_SET || input.has_face() ||
         input.has_guard() || input.cancel() || input.has_hits() || input.jump();
}

/// About what one command takes in the journal, before it is compressed.
constexpr double command_bytes = 24;
/// The same for a usual path's waypoints.
constexpr double path_bytes = 120;
/// So that the accusations are not a flood themselves.
constexpr std::chrono::milliseconds time_between_flood_offences{200};

/// A cast has an answer, and so has a `go_to` and each claimed target. Messages have a limit of
/// their own.
InputCost cost_of(const v1::Input& input) {
  const double targets = input.hits().targets_size();
  const double casts = input.has_cast() ? 1 : 0;
  const double paths = input.has_go_to() || input.has_attack_move() ? 1 : 0;
  const double commands = 1 + casts + (input.has_hits() ? 1 : 0) + (input.has_face() ? 1 : 0) +
                          (input.jump() && !input.stride() ? 1 : 0);
  return {casts + paths + std::min<double>(targets, max_claimed_targets),
          (commands * command_bytes) + (targets * 4) + (input.route().waypoints_size() * 12.0) +
              (paths * path_bytes)};
}

bool hears_messages(const Game& game) {
  return game.scripts &&
         std::ranges::count(game.scripts->handlers, Hook::on_message, &ScriptHandler::hook) > 0;
}

void refuse_input(const v1::Input& input, EntityId entity, Refusal reason, bool with_message,
                  SessionOutputs& outputs) {
  if (input.has_cast()) {
    outputs.refuse(CastRefused{{entity, SkillId{input.cast().skill()}, input.sequence()}, reason});
    metrics::count_refusal(reason);
  }
  if (does_more_than_cast(input) || (input.has_message() && with_message))
    outputs.refuse(CommandRefused{input.sequence(), reason});
}

}  // namespace

bool SessionInputs::afford(InputCost cost, EntityId self, const InputContext& context,
                           CommandBuffer& commands) {
  if (budget_.spend(cost, context.limits, context.now)) return true;
  if (context.now >= next_flood_offence_) {
    next_flood_offence_ = context.now + time_between_flood_offences;
    commands.add(Accuse{self, Offence::flood}, {});
  }
  return false;
}

void SessionInputs::accuse(Accuse accusation, int times, const InputContext& context,
                           CommandBuffer& commands) {
  // The room charges for each violation.
  for (; times > 0 && afford({0, command_bytes}, accusation.entity, context, commands); --times)
    commands.add(accusation, {});
}

void SessionInputs::note_lost(EntityId summon) {
  if (lost_summons_.size() == max_owned_summons) lost_summons_.erase(lost_summons_.begin());
  lost_summons_.push_back(summon);
}

EntityId SessionInputs::admit(const v1::Input& input, const InputContext& context,
                              SessionOutputs& outputs) {
  // A client that resumes may repeat what it could not know had arrived.
  if (input.sequence() <= last_applied_) return EntityId::none;
  last_applied_ = input.sequence();
  if (input.entity() == 0) return outputs.self();
  const EntityId named{input.entity()};
  const bool owned =
      std::ranges::count(outputs.interest().observers(), named, &Interest::Observer::id) > 0;
  const std::optional<EntityView> view =
      owned ? context.snapshot.world().find(named) : std::nullopt;
  if (owned && (!view || view->owner == EntityId::none || view->commandable)) return named;
  outputs.refuse(
      CommandRefused{input.sequence(), owned ? Refusal::controlled : Refusal::unknown_entity});
  if (!owned && std::ranges::count(lost_summons_, named) == 0) ++forgeries_;
  return EntityId::none;
}

bool SessionInputs::pass_on_message(const v1::Input& input, const InputContext& context,
                                    SessionOutputs& outputs) {
  if (!input.has_message() || context.room_log == nullptr) return false;
  const auto time_for = [](double bytes) {
    return std::chrono::duration_cast<Instant::duration>(
        std::chrono::duration<double>(bytes / max_said_bytes_per_second));
  };
  const Instant paid =
      std::max(quiet_from_, context.now) + time_for(static_cast<double>(input.message().size()));
  if (paid > context.now + time_for(max_said_burst)) {
    outputs.refuse(CommandRefused{input.sequence(), Refusal::too_fast});
    return false;
  }
  quiet_from_ = paid;
  context.room_log->note(journal::Said{outputs.self(), input.sequence(), input.message()});
  return true;
}

void SessionInputs::take(ClientConnection& client, const InputContext& context,
                         SessionOutputs& outputs, CommandBuffer& commands) {
  const EntityId self = outputs.self();
  accuse({self, Offence::replay}, client.take_replays(), context, commands);
  if (std::exchange(pardon_due_, false)) commands.add(Pardon{self}, {});

  const World& world = context.snapshot.world();
  for (auto& [input, arrived, behind, skipped] :
       client.inputs().take(world.saved_strides(self), outputs.casting(), world.game().tick_rate)) {
    const EntityId entity = admit(input, context, outputs);
    if (entity == EntityId::none) continue;
    if (!afford(cost_of(input), self, context, commands)) {
      refuse_input(input, entity, Refusal::too_fast, true, outputs);
      continue;
    }
    if (skipped) {
      input.clear_stride();
      if (input.has_walk()) input.clear_movement();
    }
    const Rewind measured{
        {}, client.round_trip(), std::chrono::ceil<Duration>(context.now - arrived), behind};
    append_commands(input, entity, {context.snapshot, outputs.interest()}, measured,
                    commands.commands);
    commands.origins.resize(commands.commands.size(), {client.session, input.sequence()});
    if (pass_on_message(input, context, outputs) && hears_messages(world.game()))
      commands.add(Signal{self, input.message()}, {});
  }
  accuse({self, Offence::authority}, std::exchange(forgeries_, 0), context, commands);
}

void SessionInputs::refuse_until(Instant until, ClientConnection& client,
                                 const InputContext& context, SessionOutputs& outputs) {
  while (const auto input = client.inputs().take_oldest(until)) {
    pardon_due_ = true;
    const EntityId entity = admit(*input, context, outputs);
    if (entity == EntityId::none) continue;
    refuse_input(*input, entity, Refusal::paused, context.room_log == nullptr, outputs);
    pass_on_message(*input, context, outputs);
  }
}

}  // namespace riposte
