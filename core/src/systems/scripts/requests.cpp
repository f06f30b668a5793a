#include "systems/scripts/requests.hpp"

#include "base/match.hpp"
#include "systems/ai/threat.hpp"
#include "systems/casts/casts.hpp"
#include "systems/commands/actions.hpp"
#include "systems/scripts/scripts.hpp"
#include "systems/spawns/summons.hpp"

namespace riposte {
namespace {

/// The fight can bring these about between one line of a script and the next.
bool is_ordinary(Refusal refusal) {
  return refusal == Refusal::unknown_entity || refusal == Refusal::dead ||
         refusal == Refusal::alive || refusal == Refusal::no_target ||
         refusal == Refusal::controlled || refusal == Refusal::busy;
}

/// The command is null for any other request.
std::string words_of(Refusal refusal, const Command* command) {
  const auto name = []<class Kind>(const Kind&) -> std::string_view {
    if constexpr (requires { Kind::action; }) return Kind::action;
    if (std::is_same_v<Kind, Teleport>) return "teleport";
    if (std::is_same_v<Kind, SetRelation>) return "set_relation";
    return std::is_same_v<Kind, JoinGroup> ? "join_group" : "a command";
  };
  return "asked for " + std::string(command != nullptr ? std::visit(name, *command) : "something") +
         ", which was refused: " + std::string(name_of(refusal));
}

template <class... Kinds>
bool is_one_of(const Command& command) {
  return (std::holds_alternative<Kinds>(command) || ...);
}

class Executor {
 public:
  Executor(const AskedRequest& asked, std::deque<Effect>& effects, HitCollector& collector)
      : context_(asked.context),
        waits_(asked.waits),
        effects_(effects),
        collector_(collector),
        step_(collector.step) {}

  MaybeRefusal operator()(Command& command) const {
    if (waits_ || is_one_of<Despawn, Teleport, Revive, SwitchCollider, SetWall, Cast>(command)) {
      if (auto* status = std::get_if<GiveStatus>(&command)) {
        if (status->rank == 0) status->rank = context_.source.rank;
        if (status->source == EntityId::none &&
            step_.entities.find(context_.source.cast.caster) != nullptr)
          status->source = context_.source.cast.caster;
      }
      std::vector<ScheduledCommand>& scheduled = step_.state.scripts.commands;
      if (scheduled.size() >= max_in_play) return Refusal::world_full;
      scheduled.push_back(
          {std::move(command), step_.game.scripts->handlers[context_.handler].place.name});
      return {};
    }
    if (const auto* status = std::get_if<GiveStatus>(&command)) return give(*status);
    return obey_at_once(command, step_);
  }

  MaybeRefusal operator()(Event& event) const {
    if (const auto* ended = std::get_if<MatchEnded>(&event)) {
      if (step_.state.scripts.winner) return {};
      step_.state.scripts.winner = ended->winner;
    }
    const auto* property = std::get_if<PropertyChanged>(&event);
    if (property != nullptr && step_.entities.find(property->entity) == nullptr) return {};
    step_.events.push_back(std::move(event));
    return {};
  }

  MaybeRefusal operator()(ApplyEffect& request) const {
    const Entity* victim = step_.living(request.victim);
    const std::optional<Source> source = source_for(request.source);
    if (victim == nullptr || !source) return {};
    const Entity* caster = step_.entities.find(source->cast.caster);
    collector_.hits.add(
        {.source = *source,
         .effects = {&effects_.emplace_back(std::move(request.effect)), 1},
         .kind = HitKind::pulse,
         .from = request.from.value_or(step_.pose(caster != nullptr ? *caster : *victim).at),
         .center = request.from},
        {victim->slot, 0});
    return {};
  }

  MaybeRefusal operator()(const TriggerSkill& request) const {
    std::optional<Source> source = source_for(request.caster);
    if (!source) return {};
    --source->depth;  // Starting it counts once more.
    const Entity* caster = step_.entities.find(request.caster);
    const Entity* target = step_.entities.find(request.target);
    if (caster == nullptr && target == nullptr && !request.at) return {};
    source->rank = request.rank.value_or(source->rank);
    Pose at = caster != nullptr ? step_.pose(*caster) : Pose{};
    const Position goal = request.at.value_or(target != nullptr ? step_.pose(*target).at : at.at);
    at = {goal, request.yaw.value_or(bearing_or(at.yaw, at.at, goal))};
    start_triggered_cast(request.skill, *source, at, request.target, step_);
    return {};
  }

  MaybeRefusal operator()(const DropStatus& request) const {
    Entity* entity = step_.entities.find(request.entity);
    if (entity == nullptr) return {};
    end_statuses(*entity, step_,
                 [&](const StatusInstance& held) { return is_dropped(held, request); });
    settle_if_changed(*entity, step_);
    return {};
  }

  MaybeRefusal operator()(const EditStatus& request) const {
    StatusInstance* held = find_status(context_.self, context_.status, step_);
    if (held == nullptr) return {};
    Entity& holder = *step_.entities.find(context_.self);
    edit_status(holder, *held, request, step_);
    settle_if_changed(holder, step_);
    return {};
  }

  MaybeRefusal operator()(SpawnUnit& request) const {
    PendingSpawn pending{std::move(request.spawn), context_.source, request.commandable};
    pending.statuses = std::move(request.statuses);
    pending.variables = std::move(request.variables);
    pending.march = std::move(request.march);
    if (request.copy_of != EntityId::none) {
      const Entity* original = step_.entities.find(request.copy_of);
      if (original == nullptr) return {};
      copy_into(pending, *original, step_);
    }
    return schedule_spawn(std::move(pending), step_) ? MaybeRefusal{} : Refusal::world_full;
  }

  MaybeRefusal operator()(SetTimer& request) const {
    auto& timers = step_.state.scripts.timers;
    std::pair key(request.entity, std::move(request.name));
    timers.erase(key);
    if (!request.delay ||
        (request.entity != EntityId::none && step_.entities.find(request.entity) == nullptr))
      return {};
    if (timers.size() >= max_in_play) return Refusal::world_full;
    timers[std::move(key)] = {step_.now() + std::max(step_.game.ticks(*request.delay), Tick{1}),
                              context_.source, std::move(request.value)};
    return {};
  }

  MaybeRefusal operator()(const Adjust& request) const {
    Entity* entity = step_.entities.find(request.entity);
    if (entity == nullptr) return {};
    return match(
        request.what,
        [&](ResourceId resource) {
          gain(*entity, resource, request.amount, step_.entities);
          return MaybeRefusal{};
        },
        [&](AttributeId attribute) {
          return obey(
              SetAttribute{entity->id, attribute,
                           base_attribute(*entity, attribute, step_.entities) + request.amount},
              *entity, step_);
        });
  }

  MaybeRefusal operator()(const ReduceCooldown& request) const {
    const Entity* entity = step_.entities.find(request.entity);
    SkillSlot* known = entity != nullptr
                           ? find_skill(step_.entities.casters.edit(*entity), request.skill)
                           : nullptr;
    if (known == nullptr) return {};
    *known = recharged(*known, step_.now());
    if (known->spent > 0) known->recharges -= step_.game.ticks(request.by);
    return {};
  }

  MaybeRefusal operator()(const SetThreat& request) const {
    const Entity* npc = step_.living(request.npc);
    if (npc != nullptr && step_.living(request.enemy) != nullptr)
      set_threat(*npc, request.enemy, request.amount, step_);
    return {};
  }

 private:
  /// The handler's own, unless it names another caster. Empty if that one has left.
  [[nodiscard]] std::optional<Source> source_for(EntityId named) const {
    std::optional<Source> source = context_.source;
    if (named != EntityId::none && named != source->cast.caster)
      source = source_named(named, step_);
    if (source) source->depth = context_.source.depth + 1;
    return source;
  }

  [[nodiscard]] MaybeRefusal give(const GiveStatus& command) const {
    Entity* entity = step_.living(command.entity);
    std::optional<Source> source = source_for(command.source);
    if (entity == nullptr || !source) return {};
    if (command.rank > 0) source->rank = command.rank;
    give_status(*entity, command.status, *source, command.duration, step_);
    return {};
  }

  const CallContext& context_;
  bool waits_;
  std::deque<Effect>& effects_;
  HitCollector& collector_;
  Step& step_;
};

}  // namespace

bool is_dropped(const StatusInstance& held, const DropStatus& request) {
  return held.status == request.status &&
         (request.caster == EntityId::none || held.source.cast.caster == request.caster);
}

bool change_resource(const ScriptRequest& request, const Step& step) {
  const auto change = [&](EntityId id, ResourceId resource, double amount, bool sets) {
    const Entity* entity = step.entities.find(id);
    const auto present =
        entity != nullptr ? amount_of(*entity, resource, step.entities) : std::nullopt;
    if (present) gain(*entity, resource, sets ? amount - *present : amount, step.entities);
    return present.has_value();
  };
  if (const auto* adjust = std::get_if<Adjust>(&request)) {
    const auto* resource = std::get_if<ResourceId>(&adjust->what);
    return resource != nullptr && change(adjust->entity, *resource, adjust->amount, false);
  }
  const auto* set = std::get_if<SetResource>(std::get_if<Command>(&request));
  return set != nullptr && change(set->entity, set->resource, set->amount, true);
}

std::optional<std::string> carry_out(AskedRequest& asked, std::deque<Effect>& effects,
                                     HitCollector& collector) {
  const MaybeRefusal refusal = std::visit(Executor(asked, effects, collector), asked.request);
  return refusal && !is_ordinary(*refusal)
             ? std::optional(words_of(*refusal, std::get_if<Command>(&asked.request)))
             : std::nullopt;
}

ScheduledCommands::ScheduledCommands(State& state) {
  for (auto& [command, handler] : std::exchange(state.scripts.commands, {})) {
    commands.push_back(std::move(command));
    handlers.push_back(std::move(handler));
  }
}

std::vector<CommandRefused> ScheduledCommands::take_refusals(std::size_t first, Events& events) {
  std::vector<CommandRefused> refusals;
  const auto is_refusal = [&](const Event& event) {
    const auto* refused = std::get_if<CommandRefused>(&event);
    if (refused != nullptr && !is_ordinary(refused->reason)) refusals.push_back(*refused);
    return refused != nullptr;
  };
  events.erase(
      std::remove_if(events.begin() + static_cast<std::ptrdiff_t>(first), events.end(), is_refusal),
      events.end());
  return refusals;
}

void ScheduledCommands::accept(std::vector<CommandRefused> refusals, HitCollector& collector,
                               Rounds& rounds, Deferred& deferred) const {
  const Step& step = collector.step;
  const std::size_t first = step.events.size();
  riposte::accept(commands, collector, rounds, deferred);
  deferred.imports.clear();  // No script asks for one, and its place would be in another list.
  std::ranges::copy(take_refusals(first, step.events), std::back_inserter(refusals));
  const std::vector<ScriptHandler>& known = step.game.scripts->handlers;
  for (const auto [command, reason] : refusals) {
    const auto handler = std::ranges::find(known, handlers[command],
                                           [](const ScriptHandler& one) { return one.place.name; });
    if (handler != known.end())
      step.scripts->report(static_cast<std::uint32_t>(handler - known.begin()),
                           {.message = words_of(reason, &commands[command])}, EntityId::none, step);
  }
}

}  // namespace riposte
