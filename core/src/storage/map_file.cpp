// Reads and writes a map file. After its first 16 bytes, it is all 32-bit little-endian numbers.
#include <algorithm>

#include "base/random.hpp"
#include "terrain/map_index.hpp"

namespace riposte {
namespace {

constexpr std::string_view map_magic = "RIPOSMAP";
constexpr std::size_t hashed_from = 16;
constexpr Length most_map_margin = 100_m;

std::uint64_t little_endian(std::string_view bytes) {
  std::uint64_t value = 0;
  for (std::size_t i = bytes.size(); i-- > 0;)
    value = (value << 8U) | static_cast<std::uint8_t>(bytes[i]);
  return value;
}

void append_little_endian(std::string& out, std::uint64_t value, std::size_t size) {
  for (; size > 0; --size, value >>= 8U) out.push_back(static_cast<char>(value & 0xFFU));
}

std::uint64_t hash_of_words(std::string_view words) {
  std::uint64_t hash = 1;
  for (std::size_t i = 0; i < words.size(); i += 4)
    hash = scramble(hash + little_endian(words.substr(i, 4)));
  return hash;
}

/// Calls `word(number)` or `list(vector)` for each part of a map, in the file's order.
void visit_map(auto& data, auto& file) {
  const auto each_word = [&](auto& list) {
    for (auto& number : list) file.word(number);
  };
  file.word(data.step.count);
  file.word(data.radius.count);
  file.word(data.lip.count);
  file.word(data.bare);
  for (auto& point : file.list(data.points, 3)) {
    for (auto* length : {&point.x, &point.y, &point.z}) file.word(length->count);
  }
  for (auto& floor : file.list(data.floors, 3)) {
    file.word(floor.headroom.count);
    each_word(file.list(floor.corners, 1));
    for (auto& face : file.list(floor.surface, 3)) each_word(face);
  }
  for (auto& edge : file.list(data.edges, 4)) {
    file.word(edge.from);
    file.word(edge.to);
    file.word(edge.low.count);
    file.word(edge.high.count);
  }
  for (auto& link : file.list(data.links, 2)) each_word(link);
  for (auto& face : file.list(data.solids, 3)) each_word(face);
}

struct WordWriter {
  std::string bytes;

  void word(auto number) { append_little_endian(bytes, static_cast<std::uint32_t>(number), 4); }
  const auto& list(const auto& items, std::size_t /*least_words*/) {
    word(items.size());
    return items;
  }
};

struct WordReader {
  std::string_view rest;
  bool whole = true;

  template <class Number>
  void word(Number& number) {
    whole &= rest.size() >= 4;
    number = static_cast<Number>(little_endian(rest.substr(0, 4)));
    rest.remove_prefix(std::min<std::size_t>(rest.size(), 4));
  }
  /// A count alone cannot make it allocate.
  auto& list(auto& items, std::size_t least_words) {
    std::size_t count = 0;
    word(count);
    whole &= count * least_words * 4 <= rest.size();
    items.resize(whole ? count : 0);
    return items;
  }
};

/// A polygon that turns one way can still wind round twice, and then it turns back along x twice.
bool is_convex(std::span<const PointIndex> corners, std::span<const Position> points) {
  const auto corner = [&](std::size_t i) { return points[corners[i % corners.size()]]; };
  int reversals = 0;
  bool has_area = false;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const Position a = corner(i);
    const Position b = corner(i + 1);
    const Position c = corner(i + 2);
    const std::int64_t turn = side_of(a, b, c);
    if (turn < 0 || (turn == 0 && dot(offset(a, b), offset(b, c)) <= 0)) return false;
    has_area |= turn > 0;
    reversals += a.x < b.x && c.x <= b.x ? 1 : 0;
  }
  return has_area && reversals == 1;
}

std::optional<std::string> fault_in(const MapData& data) {
  const auto are_points = [&](const auto& list) {
    return std::ranges::all_of(list, [&](PointIndex index) { return index < data.points.size(); });
  };
  const auto is_height = [](Length height) {
    return Length{} <= height && height <= unbounded_height;
  };
  const auto is_floor = [&](const Floor& floor) {
    return floor.corners.size() <= max_floor_corners && are_points(floor.corners) &&
           is_convex(floor.corners, data.points) && is_height(floor.headroom) &&
           std::ranges::all_of(floor.surface, are_points);
  };
  const auto is_edge = [&](const MapEdge& edge) {
    return are_points(std::array{edge.from, edge.to}) && is_height(edge.low) &&
           is_height(edge.high);
  };
  const auto [least, most] = std::minmax({data.step, data.radius, data.lip});
  if (least < Length{} || most > most_map_margin) return "a step, a radius or a lip past 100 m";
  if (!std::ranges::all_of(data.points, [](Position point) { return in_world(point); }))
    return "a point more than 1,000 km out";
  if (data.floors.empty()) return "no floor";
  if (!std::ranges::all_of(data.floors, is_floor)) return "a floor that is no convex polygon";
  if (!std::ranges::all_of(data.edges, is_edge) || !std::ranges::all_of(data.links, are_points) ||
      !std::ranges::all_of(data.solids, are_points))
    return "an edge, a link or a triangle that is out of range";
  return std::nullopt;
}

}  // namespace

std::string encode_map(const MapData& data) {
  WordWriter words;
  words.word(map_format_version);
  visit_map(data, words);
  std::string bytes(map_magic);
  append_little_endian(bytes, hash_of_words(words.bytes), 8);
  return bytes + words.bytes;
}

tl::expected<std::shared_ptr<const Map>, Flaw> Map::decode(std::string bytes) {
  const auto refuse = [](std::string problem) {
    return tl::unexpected(Flaw{"map", std::move(problem)});
  };
  if (!bytes.starts_with(map_magic) || bytes.size() < hashed_from)
    return refuse("is not a map; make one with `riposte map import`");
  if (bytes.size() > max_map_size) return refuse("is larger than the limit of 128 MiB");
  const std::string_view all = bytes;
  WordReader words{all.substr(hashed_from)};
  if (hash_of_words(words.rest) != little_endian(all.substr(map_magic.size(), 8)))
    return refuse("is damaged or cut short: its bytes do not match its hash");
  std::uint32_t version = 0;
  words.word(version);
  if (version != map_format_version)
    return refuse("has format " + std::to_string(version) + ", which needs a later release");
  MapData data;
  visit_map(data, words);
  if (!words.whole || !words.rest.empty()) return refuse("is damaged: its lists do not fit it");
  if (const auto fault = fault_in(data)) return refuse("is damaged: it has " + *fault);
  return std::shared_ptr<const Map>(
      new Map(std::move(bytes), std::make_unique<const MapIndex>(std::move(data))));
}

Map::Map(std::string bytes, std::unique_ptr<const MapIndex> index)
    : bytes_(std::move(bytes)), index_(std::move(index)) {}
Map::~Map() = default;

std::uint64_t Map::hash() const { return little_endian(bytes().substr(map_magic.size(), 8)); }

}  // namespace riposte
