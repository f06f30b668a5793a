// A case as one HTML file that loads nothing, and holds the pieces of journal that prove it.
#pragma once

#include "tools/review/case.hpp"

namespace riposte::review {

std::string html_of(const Case& found);

/// A case file's journal, in a temporary folder for as long as this lasts.
class UnpackedCase {
 public:
  UnpackedCase() = default;
  UnpackedCase(const UnpackedCase&) = delete;
  UnpackedCase& operator=(const UnpackedCase&) = delete;
  ~UnpackedCase();

  /// If the selection is of a case file, it is pointed at that folder.
  tl::expected<void, std::string> open(Selection& selection);

 private:
  journal::fs::path folder_;
};

}  // namespace riposte::review
