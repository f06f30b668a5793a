// An open file or folder, for the calls that streams lack. Each gives an `errno`, or 0.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>
#include <utility>

namespace riposte::journal {

class File {
 public:
  File() = default;
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File() { close(); }

  /// `flags` are those of open(2).
  int open(const std::filesystem::path& path, int flags);
  void close();
  [[nodiscard]] bool is_open() const { return descriptor_ >= 0; }

  [[nodiscard]] int write_at(std::uint64_t offset, std::string_view bytes) const;
  [[nodiscard]] int sync() const;
  /// Against other processes, until it is closed.
  [[nodiscard]] int lock() const;

 private:
  int descriptor_ = -1;
};

int sync_path(const std::filesystem::path& path);

}  // namespace riposte::journal
