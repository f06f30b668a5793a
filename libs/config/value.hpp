// A parsed TOML or JSON document, so that one reader serves both.
#pragma once

#include <cstdint>
#include <set>
#include <string>

#include <string_view>
#include <variant>
#include <vector>

namespace riposte {

struct Place {
  std::string_view file;
  std::uint64_t line = 0;  ///< 0 for the file as a whole.
  auto operator<=>(const Place&) const = default;
};

struct Member;

struct Value {
  using List = std::vector<Value>;
  using Table = std::vector<Member>;  ///< In the order written.

  /// Holds nothing for JSON's null, and for TOML's dates.
  std::variant<std::monostate, bool, std::int64_t, double, std::string, List, Table> data;
  Place place;
};

struct Member {
  std::string key;
  Value value;
};

/// Something wrong in a document.
struct Mistake {
  std::string file;
  std::uint64_t line = 0;
  std::string field;  ///< A path such as "area.radius"; empty for the document as a whole.
  std::string message;
};

/// The section and the name of every key that a reader looked for, to hold the reference to.
using KeyLog = std::set<std::pair<std::string, std::string>>;

/// "FILE:LINE: MESSAGE".
std::string describe(const Mistake& mistake);

}  // namespace riposte
