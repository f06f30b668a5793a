// Joins a TOML file and those that it includes into one document.
#pragma once

#include <deque>
#include <filesystem>
#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include <tl/expected.hpp>

#include "config/source_file.hpp"
#include "config/value.hpp"

namespace riposte {

/// Tables merge, and top-level lists of tables join, as do `scripts`. For any other key a file
/// overrides those that it includes, and two that it includes must not both set it. A file is read
/// only once.
class Includes {
 public:
  Includes() = default;
  /// It takes files from these, and never from the disk.
  explicit Includes(std::span<const SourceFile> stored) : stored_(stored) {}

  /// The values' places borrow from this object.
  Value parse(std::string_view text, const std::filesystem::path& file);
  /// As if the document, which came from `parse`, had included that file.
  void include_beneath(Value& document, const std::filesystem::path& file);

  /// Of a file that a value names.
  static std::string path_of(const std::string& written, Place asked);
  /// The bytes of a file that a value names, or why it has none. It counts among `files`.
  tl::expected<std::string, std::string> attach(const std::string& written, Place asked,
                                                std::size_t most);

  /// If there are any, the document is not whole.
  [[nodiscard]] const std::vector<Mistake>& mistakes() const { return mistakes_; }
  /// All that it has parsed or attached, in order.
  [[nodiscard]] std::vector<SourceFile> files() const { return {files_.begin(), files_.end()}; }

 private:
  /// Where each key of a table is, and the same for the tables within it. It outlasts one merge, so
  /// that a document's thousandth include costs no more than its first.
  struct KeyIndex {
    std::map<std::string, std::size_t> places;
    std::vector<KeyIndex> members;
  };

  Value load(const std::filesystem::path& file, Place asked);
  void merge(Value& into, KeyIndex& index, Value from, const std::string& path, bool overrides);
  void fail(Place place, std::string message);

  std::span<const SourceFile> stored_;
  std::deque<SourceFile> files_;
  std::set<std::filesystem::path> read_;
  std::vector<std::filesystem::path> open_;
  std::vector<Mistake> mistakes_;
};

}  // namespace riposte
