// Reads a table whose keys are fixed. Whatever key was never asked for is a mistake.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "config/node.hpp"

namespace riposte {

class Fields {
 public:
  /// `section` is the part of the reference that lists its keys.
  Fields(Node node, std::string_view section);
  /// For keys of another section that stand in the same table.
  void enter(std::string_view section) { section_ = section; }

  [[nodiscard]] std::string_view section() const { return section_; }
  [[nodiscard]] const Node& node() const { return node_; }

  /// Keys must outlive this object.
  std::optional<Node> find(std::string_view key);
  std::optional<Node> require(std::string_view key);
  /// Does not count as asking.
  [[nodiscard]] bool has(std::string_view key) const { return member(key) != nullptr; }

  template <class T>
  void get(std::string_view key, T& out) {
    if (const auto found = find(key)) read(*found, out);
  }
  template <class T>
  void require(std::string_view key, T& out) {
    if (const auto found = require(key)) read(*found, out);
  }
  /// None if the key is left out.
  std::vector<Node> items(std::string_view key);
  std::vector<std::pair<std::string, Node>> named(std::string_view key);

  /// For when the keys that are allowed depend on one that could not be read.
  void allow_others() { others_allowed_ = true; }
  /// Reports the unknown keys and the missing ones. One misspelt key is one mistake.
  void finish();

 private:
  [[nodiscard]] const Member* member(std::string_view key) const;

  Node node_;
  std::string_view section_;
  std::span<const Member> members_;
  std::vector<std::string_view> asked_;
  std::vector<std::string_view> missing_;
  bool others_allowed_ = false;
};

/// Calls `read_keys(Fields&)` on a table, and finishes it.
template <class ReadKeys>
void read_table(const Node& node, std::string_view section, const ReadKeys& read_keys) {
  Fields fields(node, section);
  read_keys(fields);
  fields.finish();
}

}  // namespace riposte
