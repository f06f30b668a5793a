// Takes the journal out of a case file, so that the other commands can read it.
#pragma once

#include "tools/review/rooms.hpp"

namespace riposte::review {

/// In the file, it goes on with a folder, a file's name, and that segment in base64.
inline constexpr std::string_view segment_tag =
    R"(<script type="text/riposte-journal" data-file=")";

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
