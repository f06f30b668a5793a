#include "config/read_file.hpp"

#include <array>
#include <cerrno>
#include <fstream>

#include "text/text.hpp"

namespace riposte {

tl::expected<std::string, Mistake> read_file(const std::filesystem::path& path, std::size_t most) {
  const auto failure = [&](const std::string& why) {
    return tl::unexpected(Mistake{.file = path.string(), .message = "cannot be read: " + why});
  };
  std::ifstream file(path, std::ios::binary);
  std::string text;
  std::array<char, 16'384> block{};
  while (file && text.size() <= most) {
    file.read(block.data(), block.size());
    text.append(block.data(), static_cast<std::size_t>(file.gcount()));
  }
  if (text.size() > most)
    return failure("it is larger than the limit of " + std::to_string(most >> 20U) + " MiB");
  if (!file.eof()) return failure(system_message(errno));
  return text;
}

}  // namespace riposte
