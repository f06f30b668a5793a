// A file as it was read.
#pragma once

#include <string>

namespace riposte {

struct SourceFile {
  std::string path;
  std::string text;
  bool operator==(const SourceFile&) const = default;
};

}  // namespace riposte
