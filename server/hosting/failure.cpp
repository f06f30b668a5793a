#include "hosting/failure.hpp"

#include <fmt/format.h>

#include "ops/log.hpp"
#include "text/text.hpp"

namespace riposte {

std::optional<RoomFailure> attempt(MemoryBudget* budget, const std::function<void()>& work) {
  using enum metrics::FailureCause;
  const auto over_budget = [&] {
    const double mebibytes = budget != nullptr ? static_cast<double>(budget->limit()) / 0x1p20 : 0;
    return RoomFailure{
        memory, fmt::format("it needed more than {:.0f} MiB of memory (--room-memory)", mebibytes)};
  };
  try {
    const MemoryBudget::Scope scope(budget);
    work();
  } catch (const OverBudget&) {
    return over_budget();
  } catch (const std::bad_alloc&) {
    return RoomFailure{memory, "the server ran out of memory"};
  } catch (const std::exception& thrown) {
    return RoomFailure{error, "it met an error: " + printable(thrown.what())};
  }
  if (budget != nullptr && budget->held() > budget->limit()) return over_budget();
  return std::nullopt;
}

void report(const RoomFailure& failure, RoomInfo& room_info) {
  metrics::count_failure(failure.cause);
  log::error("room_failed", {{"room", room_info.origin.room},
                             {"instance", room_info.origin.instance},
                             {"cause", name_of(failure.cause)},
                             {"reason", failure.reason}});
  room_info.note_failure(failure.reason);
}

}  // namespace riposte
