#include "tools/review/fault_reporter.hpp"

#include <fmt/format.h>

#include "config/exit_status.hpp"

namespace riposte::review {

void FaultReporter::note(const journal::Item& item) {
  const auto* fault = std::get_if<journal::Fault>(&item);
  if (fault == nullptr) return;
  const int status = fault->kind == journal::Fault::Kind::too_new ? exit_status::unusable_input
                                                                  : exit_status::check_failed;
  note(fault->text, fault->expected() ? exit_status::done : status);
}

void FaultReporter::note(const std::string& text, int status) {
  constexpr std::size_t most_kept = 20;
  if (!quiet_) fmt::print(stderr, "{}\n", text);
  if (status != exit_status::done && faults_.size() < most_kept) faults_.push_back(text);
  status_ = std::max(status_, status);
}

}  // namespace riposte::review
