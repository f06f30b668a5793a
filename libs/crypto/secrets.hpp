// Reads secrets from files and the environment. No error repeats a secret, or what may be one.
#pragma once

#include <span>
#include <string>
#include <tl/expected.hpp>
#include <vector>

namespace riposte {

struct Secret {
  std::string source;  ///< For errors, such as "--token-key key.pem".
  std::string text;    ///< Without a byte-order mark, or the white space round it.
};

/// One from each of a flag's files, or with none from each that VARIABLE_FILE lists between colons.
/// Then the variable's own, if it is set.
tl::expected<std::vector<Secret>, std::string> read_secrets(std::string_view flag,
                                                            std::span<const std::string> files,
                                                            const std::string& variable);

}  // namespace riposte
