#include "journal/file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>

namespace riposte::journal {

int File::open(const std::filesystem::path& path, int flags) {
  close();
  descriptor_ = ::open(path.c_str(), flags | O_CLOEXEC, 0666);
  return is_open() ? 0 : errno;
}

void File::close() {
  if (is_open()) ::close(std::exchange(descriptor_, -1));
}

int File::write_at(std::uint64_t offset, std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t written =
        ::pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (written < 0 && errno == EINTR) continue;
    if (written < 0) return errno;
    bytes.remove_prefix(static_cast<std::size_t>(written));
    offset += static_cast<std::uint64_t>(written);
  }
  return 0;
}

int File::sync() const { return ::fsync(descriptor_) == 0 ? 0 : errno; }
int File::lock() const { return ::flock(descriptor_, LOCK_EX | LOCK_NB) == 0 ? 0 : errno; }

int sync_path(const std::filesystem::path& path) {
  File file;
  const int error = file.open(path, O_RDONLY);
  return error != 0 ? error : file.sync();
}

}  // namespace riposte::journal
