// Reports what is wrong with a journal that a command reads.
#pragma once

#include <string>
#include <vector>

#include "journal/replay.hpp"

namespace riposte::review {

/// Keeps the first few faults, and the exit status that they call for.
class FaultReporter {
 public:
  /// Unless it is quiet, it also prints each on standard error.
  explicit FaultReporter(bool quiet = false) : quiet_(quiet) {}

  void note(const journal::Item& item);
  void note(const std::string& text, int status);
  [[nodiscard]] int status() const { return status_; }
  /// The first few that make the command fail.
  [[nodiscard]] const std::vector<std::string>& faults() const { return faults_; }

 private:
  bool quiet_;
  std::vector<std::string> faults_;
  int status_ = 0;
};

}  // namespace riposte::review
