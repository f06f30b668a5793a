// Reads the importer's inputs, and writes its outputs.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace riposte::maps {

inline constexpr std::size_t max_input_size = std::size_t{512} << 20U;

/// Only a regular file, of at most that size. An error reads on from the file's name.
std::string read_input(const std::filesystem::path& path, std::size_t most = max_input_size);
/// The file is either replaced whole or left as it was.
void write_output(const std::filesystem::path& path, std::string_view bytes);

}  // namespace riposte::maps
