// Reads a whole file, up to a limit.
#pragma once

#include <filesystem>
#include <string>

#include <tl/expected.hpp>

#include "config/value.hpp"

namespace riposte {

inline constexpr std::size_t max_file_size = std::size_t{32} << 20U;

/// `most` is a whole number of MiB, in bytes.
tl::expected<std::string, Mistake> read_file(const std::filesystem::path& path,
                                             std::size_t most = max_file_size);

}  // namespace riposte
