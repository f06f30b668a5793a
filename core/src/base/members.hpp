// The members of a small struct, in order, with no list of them to keep up.
#pragma once

#include <tuple>
#include <type_traits>

namespace riposte {

/// A tuple of references. The struct is an aggregate of one to eight members, with no base.
template <class Struct>
constexpr auto members_of(Struct& value) {
  using Plain = std::remove_const_t<Struct>;
  if constexpr (requires { Plain{{}, {}, {}, {}, {}, {}, {}, {}}; }) {
    auto& [a, b, c, d, e, f, g, h] = value;
    return std::tie(a, b, c, d, e, f, g, h);
  } else if constexpr (requires { Plain{{}, {}, {}, {}, {}, {}, {}}; }) {
    auto& [a, b, c, d, e, f, g] = value;
    return std::tie(a, b, c, d, e, f, g);
  } else if constexpr (requires { Plain{{}, {}, {}, {}, {}, {}}; }) {
    auto& [a, b, c, d, e, f] = value;
    return std::tie(a, b, c, d, e, f);
  } else if constexpr (requires { Plain{{}, {}, {}, {}, {}}; }) {
    auto& [a, b, c, d, e] = value;
    return std::tie(a, b, c, d, e);
  } else if constexpr (requires { Plain{{}, {}, {}, {}}; }) {
    auto& [a, b, c, d] = value;
    return std::tie(a, b, c, d);
  } else if constexpr (requires { Plain{{}, {}, {}}; }) {
    auto& [a, b, c] = value;
    return std::tie(a, b, c);
  } else if constexpr (requires { Plain{{}, {}}; }) {
    auto& [a, b] = value;
    return std::tie(a, b);
  } else {
    auto& [a] = value;
    return std::tie(a);
  }
}

template <class Struct>
inline constexpr std::size_t member_count =
    std::tuple_size_v<decltype(members_of(std::declval<Struct&>()))>;

}  // namespace riposte
