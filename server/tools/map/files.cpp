#include "tools/map/files.hpp"

#include <unistd.h>

#include <fstream>

#include "text/text.hpp"
#include "tools/map/options.hpp"

namespace riposte::maps {

std::string read_input(const std::filesystem::path& path, std::size_t most) {
  std::error_code error;
  const std::filesystem::file_status status = std::filesystem::status(path, error);
  if (error) throw ImportError("cannot be read: {}", error.message());
  if (!is_regular_file(status)) throw ImportError("is not a regular file");
  const std::uintmax_t size = std::filesystem::file_size(path);
  if (size > most) throw ImportError("is larger than the limit of {} MiB", most >> 20U);
  if (size == 0) throw ImportError("is empty");
  std::string bytes(size, '\0');
  if (!std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes)))
    throw ImportError("cannot be read: {}", system_message(errno));
  if (bytes.starts_with("version https://git-lfs"))
    throw ImportError("is only a Git LFS pointer; run `git lfs pull`");
  return bytes;
}

void write_output(const std::filesystem::path& path, std::string_view bytes) {
  std::error_code error;
  // Renaming would replace a device or a pipe, such as /dev/null.
  const bool in_place = is_other(std::filesystem::status(path, error));
  const std::filesystem::path draft =
      in_place ? path.string() : fmt::format("{}.{}.part", path.string(), getpid());
  std::ofstream out(draft, std::ios::binary);
  out << bytes;
  out.close();
  error = out ? std::error_code() : std::error_code(errno, std::generic_category());
  if (!error && !in_place) std::filesystem::rename(draft, path, error);
  if (!error) return;
  const std::string cause = error.message();
  if (!in_place) std::filesystem::remove(draft, error);
  throw ImportError("{}: cannot be written: {}", printable(path.string()), cause);
}

}  // namespace riposte::maps
