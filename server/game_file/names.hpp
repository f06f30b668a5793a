// The names that a game file gives to things, and by which its other parts refer to them.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "document/node.hpp"

namespace riposte {

class NameList {
 public:
  /// `what` is the word for one of them in a message.
  explicit NameList(std::string_view what) : what_(what) {}

  /// Reports a name that is unusable or taken at `where`, and adds it all the same.
  void add(const std::string& name, const Node& where);
  /// Adds a name that needs no check.
  void add(std::string_view name) { views_.emplace_back(names_.emplace_back(name)); }
  void add_each(const std::vector<Node>& nodes);

  [[nodiscard]] std::vector<std::string> all() const { return {names_.begin(), names_.end()}; }
  [[nodiscard]] std::size_t size() const { return names_.size(); }

  /// Reports a name that is not in the list.
  template <class Id = std::uint32_t>
  [[nodiscard]] std::optional<Id> find(const Node& node) const {
    const auto index = node.one_of(what_, views_);
    return index ? std::optional(static_cast<Id>(*index)) : std::nullopt;
  }

  /// One bit for each name of a list.
  template <class Bits>
  [[nodiscard]] Bits set_of(const Node& list) const {
    Bits bits = 0;
    for (const Node& item : list.items()) {
      const auto index = find(item);
      if (index && *index < 8 * sizeof(Bits)) bits |= Bits{1} << *index;
    }
    return bits;
  }

 private:
  std::string_view what_;
  std::deque<std::string> names_;
  std::vector<std::string_view> views_;
};

struct Names {
  NameList teams{"team"};
  NameList layers{"layer"};
  NameList skills{"skill"};
};

}  // namespace riposte
