// Reads a document's values as the core's types. A value that cannot be read is reported, and
// leaves its default in place, so that reading goes on.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "config/reading.hpp"
#include "riposte/game.hpp"

namespace riposte {

/// One value, and the path to it.
class Node {
 public:
  explicit Node(Reading& reading) : Node(reading, reading.root(), "") {}

  [[nodiscard]] const Value& value() const { return *value_; }
  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] Reading& reading() const { return *reading_; }
  [[nodiscard]] Node child(std::string_view key, const Value& value) const;
  /// Another value at the same path.
  [[nodiscard]] Node with(const Value& value) const { return {*reading_, value, path_}; }
  [[nodiscard]] std::string path_to(std::string_view key) const;

  template <class T>
  [[nodiscard]] bool is() const {
    return std::holds_alternative<T>(value_->data);
  }

  /// Reports "PATH PROBLEM".
  void fail(const std::string& problem) const;
  /// Reports "PATH must be KIND, not WHAT IT IS".
  void expected(std::string_view kind) const;

  /// The number times `scale`, rounded, if it lies within `limit` of 0.
  [[nodiscard]] std::optional<std::int64_t> scaled(double scale, double limit,
                                                   std::string_view unit) const;
  [[nodiscard]] std::optional<double> number() const;
  [[nodiscard]] std::vector<Node> items() const;
  /// Exactly `count` items, or none.
  [[nodiscard]] std::vector<Node> items(std::size_t count, std::string_view form) const;
  /// A table whose keys are names that the writer chose.
  [[nodiscard]] std::vector<std::pair<std::string, Node>> named() const;
  /// Which of the words it is. Capitals matter only between words that differ in nothing else.
  [[nodiscard]] std::optional<std::size_t> one_of(std::string_view what,
                                                  std::span<const std::string_view> words) const;
  void report_unknown(std::string_view what, std::string_view word,
                      std::span<const std::string_view> known) const;

  template <class T>
  void choose(T& out, std::string_view what,
              std::initializer_list<std::pair<std::string_view, T>> choices) const {
    std::vector<std::string_view> words;
    words.reserve(choices.size());
    for (const auto& choice : choices) words.push_back(choice.first);
    if (const auto index = one_of(what, words)) out = choices.begin()[*index].second;
  }

 private:
  Node(Reading& reading, const Value& value, std::string path)
      : reading_(&reading), value_(&value), path_(std::move(path)) {}

  Reading* reading_;
  const Value* value_;
  std::string path_;
};

void read(const Node& node, bool& out);
void read(const Node& node, int& out);
void read(const Node& node, double& out);
void read(const Node& node, std::string& out);
void read(const Node& node, Length& out);
void read(const Node& node, Speed& out);
void read(const Node& node, Angle& out);
void read(const Node& node, Health& out);
void read(const Node& node, Duration& out);
void read(const Node& node, Position& out);
void read(const Node& node, GroundPoint& out);
/// Any number of degrees, as the same direction within one turn.
void read_yaw(const Node& node, Angle& out);

template <class T>
void read(const Node& node, std::optional<T>& out) {
  read(node, out.emplace());
}

template <class T>
void read(const Node& node, std::vector<T>& out) {
  out.clear();
  for (const Node& item : node.items()) read(item, out.emplace_back());
}

}  // namespace riposte
