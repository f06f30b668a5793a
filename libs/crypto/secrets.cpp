#include "crypto/secrets.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "text/text.hpp"

namespace riposte {
namespace {

constexpr std::size_t max_secret_bytes = std::size_t{16} << 20U;

tl::expected<Secret, std::string> secret_of(std::string source, std::string_view text) {
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
    return tl::unexpected(source + ": is UTF-16; save it as UTF-8");
  if (text.size() > max_secret_bytes)
    return tl::unexpected(source + ": is longer than the limit of 16 MiB");
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  constexpr std::string_view blank = " \t\r\n";
  const std::size_t first = text.find_first_not_of(blank);
  if (first == std::string_view::npos) return tl::unexpected(source + ": is empty");
  return Secret{std::move(source),
                std::string(text.substr(first, text.find_last_not_of(blank) + 1 - first))};
}

tl::expected<Secret, std::string> read_secret(std::string_view flag, const std::string& path) {
  std::string text(max_secret_bytes + 1, '\0');
  std::ifstream file(path, std::ios::binary);
  // The path is left out, since it may be the secret itself.
  if (!file.is_open() || file.read(text.data(), std::ssize(text)).bad())
    return tl::unexpected(fmt::format("{} takes a file, and cannot read the one given: {}", flag,
                                      system_message(errno)));
  text.resize(static_cast<std::size_t>(file.gcount()));
  return secret_of(fmt::format("{} {}", flag, printable(path)), text);
}

/// A path would make a secret that anyone can guess.
tl::expected<Secret, std::string> secret_in(const std::string& variable, std::string_view text) {
  std::error_code ignored;
  if (text.ends_with(".key") || text.ends_with(".pem") ||
      std::filesystem::is_regular_file(text, ignored))
    return tl::unexpected(
        fmt::format("{0}: holds a file's name, and not a key; set {0}_FILE instead", variable));
  return secret_of(variable, text);
}

const char* value_of(const std::string& variable) {
  // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing sets a variable.
  return std::getenv(variable.c_str());
}

}  // namespace

tl::expected<std::vector<Secret>, std::string> read_secrets(std::string_view flag,
                                                            std::span<const std::string> files,
                                                            const std::string& variable) {
  std::vector<tl::expected<Secret, std::string>> found;
  for (const std::string& file : files) found.push_back(read_secret(flag, file));
  if (const char* listed = value_of(variable + "_FILE"); listed != nullptr && files.empty()) {
    const std::string list = listed;
    for (std::size_t start = 0; start <= list.size();) {
      const std::size_t end = std::min(list.find(':', start), list.size());
      found.push_back(read_secret(variable + "_FILE", list.substr(start, end - start)));
      start = end + 1;
    }
  }
  if (const char* text = value_of(variable)) found.push_back(secret_in(variable, text));

  std::vector<Secret> secrets;
  for (auto& secret : found) {
    if (!secret) return tl::unexpected(secret.error());
    secrets.push_back(std::move(*secret));
  }
  return secrets;
}

}  // namespace riposte
