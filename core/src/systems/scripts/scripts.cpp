#include "systems/scripts/scripts.hpp"

#include "systems/hits/hit_collector.hpp"
#include "systems/scripts/host.hpp"
#include "systems/scripts/requests.hpp"
#include "systems/statuses/statuses.hpp"

namespace riposte {
namespace {

/// Beyond `Game::max_depth`, how many handlers in a row can set each other off within a tick.
constexpr int most_nested_calls = 8;

Source own_source(const Entity& unit, Tick now) {
  return {.cast = {unit.id, no_skill}, .team = unit.team, .began = now};
}

bool is_within_hit(Hook hook) {
  return hook == Hook::before_hit || hook == Hook::before_struck || hook == Hook::before_hurt ||
         hook == Hook::before_heal || hook == Hook::before_death;
}

/// How many events come before a call. A hit's is begun before the calls that decide it.
std::size_t place_among(const Events& events, Hook hook) {
  if (!is_within_hit(hook)) return events.size();
  std::size_t place = events.size() - 1;
  while (place > 0 && !std::holds_alternative<Hit>(events[place])) --place;
  return place;
}

EntityId subject_of(const Command& command) {
  return std::visit(
      []<class Kind>(const Kind& kind) {
        if constexpr (requires { kind.entity; })
          return kind.entity;
        else
          return EntityId::none;
      },
      command);
}

}  // namespace

void Scripts::begin_step(Inquiry* inquiry, const Step& step) {
  stepping_ = true;
  inquiry_ = inquiry;
  work_left_ = step.game.max_script_work;
  failed_.assign(program_.handlers.size(), false);
}

void Scripts::end_step(const Step& step) {
  for (auto& [expression, failure] : failed_expressions_)
    step.events.emplace_back(std::move(failure));
  failed_expressions_.clear();
  effects_.clear();
  ended_.clear();
  removed_.clear();
  stepping_ = false;
}

ScriptCall Scripts::call_of(std::uint32_t handler, const Occurrence& occurrence,
                            const Source& source) const {
  ScriptCall call{{handler, source, occurrence.event.self},
                  occurrence.event,
                  occurrence.cause ? occurrence.cause->record : source.record,
                  occurrence.lag};
  call.context.source.depth = std::max(occurrence.depth, depth_);
  call.event.rank = source.rank;
  return call;
}

void Scripts::list_calls(const Occurrence& occurrence, const Entity* unit, const Step& step,
                         std::deque<ScriptCall>& calls) const {
  const auto add = [&](HandlerOwner owner, std::size_t index, const Source& source) {
    const auto handler = step.rules.handlers.find(owner, index, occurrence.hook);
    if (handler) calls.push_back(call_of(*handler, occurrence, source));
    return handler.has_value();
  };
  if (const std::optional<Source>& cause = occurrence.cause) {
    add(HandlerOwner::skill, index_of(cause->cast.skill), *cause);
    if (occurrence.by_projectile)
      add(HandlerOwner::projectile, index_of(cause->cast.skill), *cause);
  }
  if (unit == nullptr) return;
  for (const StatusInstance& held : state_.entities.statuses[*unit]) {
    if (add(HandlerOwner::status, index_of(held.status), held.source))
      calls.back().context.status = held.extras->serial;
  }
  add(HandlerOwner::archetype, index_of(unit->archetype), own_source(*unit, step.now()));
  add(HandlerOwner::room, 0, {.cast = {EntityId::none, no_skill}, .began = step.now()});
}

void Scripts::notify(const Occurrence& occurrence, const Entity* unit, const Step& step) {
  if (stepping_) list_calls(occurrence, unit, step, calls_);
}

void Scripts::consult(Occurrence& occurrence, const Entity* unit, const Step& step) {
  list_calls(occurrence, unit, step, consulting_);
  for (ScriptCall& call : consulting_) {
    call.event.decision = occurrence.event.decision;
    make(call, step);
    occurrence.event.decision = call.event.decision;
  }
  consulting_.clear();
}

void Scripts::notify(HandlerOwner owner, std::size_t index, const Occurrence& occurrence,
                     const Step& step) {
  const auto handler = step.rules.handlers.find(owner, index, occurrence.hook);
  if (!stepping_ || !handler) return;
  calls_.push_back(call_of(
      *handler, occurrence,
      occurrence.cause.value_or(Source{.cast = {EntityId::none, no_skill}, .began = step.now()})));
}

void Scripts::notify(Hook hook, const Entity& holder, const StatusInstance& held,
                     const Step& step) {
  const auto handler = step.rules.handlers.find(HandlerOwner::status, index_of(held.status), hook);
  if (!stepping_ || !handler) return;
  const CastId& cast = held.source.cast;
  const Occurrence occurrence{hook,
                              {holder.id, cast.caster, holder.id, cast.skill},
                              held.source,
                              0,
                              hook == Hook::on_add ? held.source.depth : 0};
  calls_.emplace_back(call_of(*handler, occurrence, held.source)).context.status =
      held.extras->serial;
}

void Scripts::note_end(const Entity& holder, const StatusInstance& held, StatusEnd reason,
                       const Step& step) {
  if (!stepping_ || held.extras->serial == 0) return;
  ended_.insert_or_assign(held.extras->serial, held);
  const std::size_t before = calls_.size();
  notify(Hook::on_end, holder, held, step);
  if (calls_.size() > before) calls_.back().event.reason = reason;
}

const StatusInstance* Scripts::status_of(const ScriptCall& call) const {
  const std::uint32_t serial = call.context.status;
  if (serial == 0) return nullptr;
  if (const Entity* holder = state_.entities.find(call.context.self)) {
    for (const StatusInstance& held : state_.entities.statuses[*holder]) {
      if (held.extras->serial == serial) return &held;
    }
  }
  const auto ended = ended_.find(serial);
  return ended != ended_.end() ? &ended->second : nullptr;
}

void Scripts::report(std::uint32_t handler, ScriptError error, EntityId entity, const Step& step) {
  if (failed_[handler]) return;
  failed_[handler] = true;
  const ScriptPlace& place = program_.handlers[handler].place;
  if (error.file.empty()) error = {place.file, place.line, std::move(error.message)};
  step.events.emplace_back(ScriptFailed{place.name, std::move(error.file), error.line,
                                        std::move(error.message), entity});
}

void Scripts::make(ScriptCall& call, const Step& step) {
  const CallContext& context = call.context;
  const Hook hook = program_.handlers[context.handler].hook;
  if (hook != Hook::on_end && removed_.contains(context.status)) return;
  if (context.source.depth > step.game.max_depth + most_nested_calls) {
    report(context.handler,
           {.message = "was not called: too many handlers in a row have set each other off"},
           context.self, step);
    return;
  }
  if (work_left_ <= 0) {
    report(context.handler,
           {.message = "was not called: this tick's scripts have used up game.max_script_work"},
           context.self, step);
    return;
  }
  std::vector<std::string> trace;
  const WorldReader reader(state_, history_, call.cast, status_of(call), call.lag, &memory_);
  CallHost host(reader, step, memory_, inquiry_ != nullptr ? &trace : nullptr);
  const Decision before = call.event.decision;
  int steps = step.game.max_script_steps;
  auto result = program_.call(context.handler, call.event, reader, host, steps);
  work_left_ -= step.game.max_script_steps - std::max(steps, 0);
  if (!trace.empty()) {
    const ScriptPlace& place = program_.handlers[context.handler].place;
    const CastRecord* cast = step.record_of({.record = call.cast});
    inquiry_->scripts.push_back({step.now(), place_among(step.events, hook), place.name, place.file,
                                 place.line, context.self, context.source.cast.caster,
                                 cast != nullptr ? cast->cast : CastId{EntityId::none, no_skill},
                                 cast != nullptr ? cast->began : Tick{}, std::move(trace),
                                 !result});
  }
  if (!result) {
    call.event.decision = before;
    report(context.handler, std::move(result.error()), context.self, step);
    return;
  }
  host.commit(call);
  take_requests(call, step);
}

void Scripts::take_requests(const ScriptCall& call, const Step& step) {
  const bool within_hit = is_within_hit(program_.handlers[call.context.handler].hook);
  std::set<EntityId> moving;
  for (ScriptRequest& request : memory_.requests) {
    note_removal(request, call.context);
    // So that the next hit of this round finds what is left.
    if (within_hit && change_resource(request, step)) continue;
    const auto* command = std::get_if<Command>(&request);
    const EntityId unit = command != nullptr ? subject_of(*command) : EntityId::none;
    const bool waits = moving.contains(unit);
    if (command != nullptr &&
        (std::holds_alternative<Teleport>(*command) || std::holds_alternative<Revive>(*command)))
      moving.insert(unit);
    requests_.push_back({std::move(request), call.context, waits});
  }
}

void Scripts::note_removal(const ScriptRequest& request, const CallContext& context) {
  if (const auto* edit = std::get_if<EditStatus>(&request);
      edit != nullptr && edit->stacks == 0 && context.status != 0)
    removed_.insert(context.status);
  const auto* drop = std::get_if<DropStatus>(&request);
  const Entity* holder = drop != nullptr ? state_.entities.find(drop->entity) : nullptr;
  if (holder == nullptr) return;
  for (const StatusInstance& held : state_.entities.statuses[*holder]) {
    if (is_dropped(held, *drop) && held.extras->serial != 0) removed_.insert(held.extras->serial);
  }
}

void Scripts::carry_out_requests(HitCollector& collector) {
  for (; !requests_.empty(); requests_.pop_front()) {
    AskedRequest& asked = requests_.front();
    depth_ = asked.context.source.depth + 1;
    if (auto problem = carry_out(asked, effects_, collector))
      report(asked.context.handler, {.message = std::move(*problem)}, asked.context.self,
             collector.step);
  }
  depth_ = 0;
}

void Scripts::run(HitCollector& collector) {
  carry_out_requests(collector);
  for (; !calls_.empty(); calls_.pop_front()) {
    make(calls_.front(), collector.step);
    carry_out_requests(collector);
  }
}

double Scripts::evaluate(ExpressionId expression, const Numbers& numbers) const {
  const Subjects& subjects = numbers.subjects;
  ScriptEvent event{subjects.caster, subjects.caster, subjects.target, no_skill, numbers.rank};
  const StatusInstance* status = nullptr;
  if (const HitCause* hit = subjects.hit) {
    const Entity& victim = *state_.entities.find(subjects.target);
    event.distance = hit->distance_to(state_.entities.pose[victim].at);
    event.index = hit->ordinal;
    for (const StatusInstance& held : state_.entities.statuses[victim]) {
      if (held.status == hit->status && held.source == hit->source) status = &held;
    }
  }
  auto value = program_.evaluate(expression, event,
                                 WorldReader(state_, history_, subjects.cast, status,
                                             subjects.hit != nullptr ? subjects.hit->lag : 0));
  if (value) return *value;
  if (stepping_) {
    auto& [file, line, message] = value.error();
    failed_expressions_.try_emplace(
        expression, ScriptFailed{program_.expressions[index_of(expression)].name, std::move(file),
                                 line, std::move(message), subjects.caster});
  }
  return 0;
}

}  // namespace riposte
