// Gathers the mistakes of one document, so that all of them can be listed at once.
#pragma once

#include <cstdint>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "config/value.hpp"
#include "riposte/geometry.hpp"

namespace riposte {

inline constexpr std::size_t max_mistakes = 200;

enum class Writer : std::uint8_t {
  person,   ///< May give a position as [x, z], and a list of one without its brackets.
  program,  ///< Has no need of short cuts, so one is taken for a mistake.
};

class Reading {
 public:
  Reading(const Value& root, Writer writer, KeyLog* keys = nullptr)
      : root_(&root), writer_(writer), keys_(keys) {}

  void note_key(std::string_view section, std::string_view key) {
    if (keys_ != nullptr) keys_->emplace(section, key);
  }

  [[nodiscard]] const Value& root() const { return *root_; }
  [[nodiscard]] Writer writer() const { return writer_; }

  void add(Place place, std::string field, std::string message);
  /// Whether a hint can still be afforded that compares a word with that many others.
  bool take_hint(std::size_t words);
  /// Says that a field could not be read, so that a flaw in what stands in for it is no news.
  void give_up_on(std::string field) { given_up_.insert(std::move(field)); }

  /// Says that what the core calls `field` is written as `written`.
  void rename(std::string field, std::string written);
  /// Adds the core's flaws at the lines of their fields, each under `part` if there is one.
  void add(std::span<const Flaw> flaws, const std::string& part = "");

  /// Whether it lists no more mistakes.
  [[nodiscard]] bool full() const { return mistakes_.size() > max_mistakes; }
  [[nodiscard]] bool clean() const { return mistakes_.empty(); }
  /// In order of file and line.
  std::vector<Mistake> take();

 private:
  [[nodiscard]] std::string as_written(std::string field) const;
  [[nodiscard]] bool gave_up_on(std::string_view field) const;

  const Value* root_;
  Writer writer_;
  KeyLog* keys_;
  std::vector<Mistake> mistakes_;
  std::size_t words_compared_ = 0;
  std::set<std::string, std::less<>> given_up_;
  std::vector<std::pair<std::string, std::string>> renames_;
};

}  // namespace riposte
