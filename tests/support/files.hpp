// The project's own files, and scratch ones.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace riposte::test {

std::string source_file(std::string_view path);
std::string built_file(std::string_view path);
std::string contents_of(const std::filesystem::path& file);
std::vector<std::string> lines_of(const std::string& text);

/// Removed with all that it holds.
class Folder {
 public:
  Folder();
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder();

  std::string operator/(std::string_view name) const { return path_ / name; }
  /// Returns the file's path.
  std::string write(std::string_view name, std::string_view text);

 private:
  std::filesystem::path path_;
};

}  // namespace riposte::test
