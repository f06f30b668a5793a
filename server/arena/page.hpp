// The arena's files, which are built into the program.
#pragma once

#include <string_view>

namespace riposte::viewer {

/// All are empty in a build that had no Node.js.
struct Page {
  std::string_view html;
  std::string_view script;
  std::string_view style;
};

Page page();

}  // namespace riposte::viewer
