// The names that a game file gives to things, and by which its other parts refer to them.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "config/node.hpp"
#include "script/program.hpp"

namespace riposte {

class NameList {
 public:
  /// `what` is the word for one of them in a message.
  explicit NameList(std::string_view what) : what_(what) {}

  /// Reports a name that is unusable or taken at `where`, and adds it all the same.
  void add(const std::string& name, const Node& where);
  /// Adds a name that needs no check.
  void add(std::string_view name);
  [[nodiscard]] bool has(std::string_view name) const { return places_.contains(name); }
  /// It must have that name.
  [[nodiscard]] std::size_t place_of(std::string_view name) const { return places_.at(name); }
  void add_each(const std::vector<Node>& nodes);

  [[nodiscard]] std::vector<std::string> all() const { return {names_.begin(), names_.end()}; }
  [[nodiscard]] const std::string& name_at(std::size_t place) const { return names_.at(place); }
  [[nodiscard]] std::size_t size() const { return names_.size(); }

  /// Reports a name that is not in the list.
  template <class Id = std::uint32_t>
  [[nodiscard]] std::optional<Id> find(const Node& node) const {
    const auto index = look_up(node);
    return index ? std::optional(static_cast<Id>(*index)) : std::nullopt;
  }

  /// The same for a table's key.
  template <class Id>
  [[nodiscard]] std::optional<Id> find_key(const std::string& key, const Node& value) const {
    const Value word{key, value.value().place};
    return find<Id>(value.with(word));
  }

  template <class Id>
  [[nodiscard]] std::vector<Id> find_each(const std::vector<Node>& nodes) const {
    std::vector<Id> ids;
    for (const Node& node : nodes) {
      if (const auto id = find<Id>(node)) ids.push_back(*id);
    }
    return ids;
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
  /// As `Node::one_of` does.
  [[nodiscard]] std::optional<std::size_t> look_up(const Node& node) const;

  std::string_view what_;
  std::deque<std::string> names_;
  std::vector<std::string_view> views_;
  // Each has the first place of each name.
  std::unordered_map<std::string_view, std::size_t> places_;
  std::unordered_map<std::string, std::size_t> lower_case_places_;
};

struct Names {
  NameList teams{"team"};
  NameList layers{"layer"};
  NameList tags{"tag"};
  NameList attributes{"attribute"};
  NameList resources{"resource"};
  NameList damage_types{"damage type"};
  NameList skills{"skill"};
  NameList statuses{"status"};
  NameList archetypes{"archetype"};
  /// The readers add each that they meet, and give it its place as its id.
  mutable std::vector<script::ExpressionSource> expressions;

  /// Teams count from 1.
  [[nodiscard]] TeamId team_of(const Node& node) const {
    const auto index = teams.find(node);
    return index ? TeamId{*index + 1} : TeamId::none;
  }
};

}  // namespace riposte
