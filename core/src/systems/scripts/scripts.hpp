// Calls a game's handlers and expressions. It holds nothing from one step to the next.
//
// A handler that can change what is about to happen is called at once. Any other waits until no
// phase is in the middle of its work. Either way, what it asks for is carried out only then.
#pragma once

#include <deque>
#include <map>
#include <set>

#include "riposte/evidence.hpp"
#include "systems/scripts/call.hpp"
#include "systems/step.hpp"

namespace riposte {

struct HitCollector;

/// Something that handlers may want to know of.
struct Occurrence {
  Hook hook{};
  ScriptEvent event;
  std::optional<Source> cause;  ///< Its skill's handlers come first.
  std::int64_t lag = 0;         ///< By which it sees others, in 256ths of a tick.
  int depth = 0;                ///< Of what has set it off within this tick.
  bool by_projectile = false;
};

class Scripts : public Evaluator {
 public:
  /// Borrows them all.
  Scripts(const State& state, const History& history)
      : program_(*state.entities.game().scripts), state_(state), history_(history) {}

  /// Outside these two, nothing is noted and nothing is called but expressions.
  void begin_step(Inquiry* inquiry, const Step& step);
  void end_step(const Step& step);

  // These two go to the handlers of the cause's skill and then, if there is a unit, to those of
  // its statuses, of its archetype and of the room.
  void notify(const Occurrence& occurrence, const Entity* unit, const Step& step);
  /// At once. They can change the event's decision.
  void consult(Occurrence& occurrence, const Entity* unit, const Step& step);

  /// For a trigger's, a timer's or the room's own handler.
  void notify(HandlerOwner owner, std::size_t index, const Occurrence& occurrence,
              const Step& step);
  /// For a status's own. It need not be on its holder any more.
  void notify(Hook hook, const Entity& holder, const StatusInstance& held, const Step& step);
  void note_end(const Entity& holder, const StatusInstance& held, StatusEnd reason,
                const Step& step);

  /// Makes the calls that wait, and carries out what they ask. Their hits join the pending ones.
  void run(HitCollector& collector);
  [[nodiscard]] bool idle() const { return calls_.empty() && requests_.empty(); }

  /// Only a handler's first failure in a step is reported.
  void report(std::uint32_t handler, ScriptError error, EntityId entity, const Step& step);

  [[nodiscard]] double evaluate(ExpressionId expression, const Numbers& numbers) const override;
  /// While this lasts, an expression that fails is not reported. So evidence changes no event.
  class Muted {
   public:
    explicit Muted(Scripts* scripts)
        : scripts_(scripts), was_(scripts != nullptr && std::exchange(scripts->stepping_, false)) {}
    Muted(const Muted&) = delete;
    Muted& operator=(const Muted&) = delete;
    ~Muted() {
      if (was_) scripts_->stepping_ = true;
    }

   private:
    Scripts* scripts_;
    bool was_;
  };

 private:
  void list_calls(const Occurrence& occurrence, const Entity* unit, const Step& step,
                  std::deque<ScriptCall>& calls) const;
  [[nodiscard]] ScriptCall call_of(std::uint32_t handler, const Occurrence& occurrence,
                                   const Source& source) const;
  void make(ScriptCall& call, const Step& step);
  void take_requests(const ScriptCall& call, const Step& step);
  void note_removal(const ScriptRequest& request, const CallContext& context);
  void carry_out_requests(HitCollector& collector);
  [[nodiscard]] const StatusInstance* status_of(const ScriptCall& call) const;

  const ScriptProgram& program_;
  const State& state_;
  const History& history_;

  bool stepping_ = false;
  Inquiry* inquiry_ = nullptr;
  int work_left_ = 0;
  int depth_ = 0;  ///< Of the request that is being carried out.
  std::deque<ScriptCall> calls_;
  std::deque<ScriptCall> consulting_;
  std::deque<AskedRequest> requests_;
  std::deque<Effect> effects_;                     ///< Pending hits point at these.
  std::map<std::uint32_t, StatusInstance> ended_;  ///< In this step, by serial number.
  std::set<std::uint32_t> removed_;  ///< The same, of those that a handler has asked to remove.
  std::vector<bool> failed_;         ///< By handler.
  mutable std::map<ExpressionId, ScriptFailed> failed_expressions_;
  CallMemory memory_;
};

}  // namespace riposte
