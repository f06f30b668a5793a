// Makes small levels, imports them, and asks about the result in metres.
#pragma once

#include <gmock/gmock.h>
#include <zlib.h>

#include "support/files.hpp"
#include "support/printing.hpp"
#include "tools/map/report.hpp"

namespace riposte::test {

using ::testing::HasSubstr;
using ::testing::IsEmpty;

inline Position point_at(double x, double y, double z) { return {metres(x), metres(y), metres(z)}; }

/// Its front is the side from which its corners go anticlockwise.
inline std::string obj_face(const std::vector<maps::Vector3>& corners) {
  std::string text;
  std::string face = "f";
  for (auto left = std::ssize(corners); const auto [x, y, z] : corners) {
    text += fmt::format("v {} {} {}\n", x, y, z);
    face += fmt::format(" {}", -left--);
  }
  return text + face + "\n";
}

/// Level, and facing up.
inline std::string obj_floor(double left, double top, double right, double bottom, double y = 0) {
  return obj_face({{left, y, top}, {left, y, bottom}, {right, y, bottom}, {right, y, top}});
}

inline std::string obj_box(maps::Vector3 low, maps::Vector3 high) {
  std::string text;
  for (const double x : {low.x, high.x}) {
    for (const double y : {low.y, high.y}) {
      for (const double z : {low.z, high.z}) text += fmt::format("v {} {} {}\n", x, y, z);
    }
  }
  return text +
         "f -8 -7 -5 -6\nf -4 -2 -1 -3\nf -8 -4 -3 -7\nf -6 -5 -1 -2\nf -8 -6 -2 -4\nf -7 -3 -1 "
         "-5\n";
}

/// As they lie in memory, which is little-endian.
template <class Number>
std::string bytes_of(const std::vector<Number>& numbers) {
  return {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(Number)};
}

inline std::string deflated(std::string bytes, bool as_gzip = false) {
  std::string packed(bytes.size() + 1000, '\0');
  z_stream stream{};
  stream.next_in = reinterpret_cast<Bytef*>(bytes.data());
  stream.avail_in = static_cast<uInt>(bytes.size());
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = static_cast<uInt>(packed.size());
  deflateInit2(&stream, 1, Z_DEFLATED, MAX_WBITS + (as_gzip ? 16 : 0), 8, Z_DEFAULT_STRATEGY);
  EXPECT_EQ(deflate(&stream, Z_FINISH), Z_STREAM_END);
  deflateEnd(&stream);
  return packed.substr(0, stream.total_out);
}

class MapImport : public ::testing::Test {
 protected:
  /// Throws its error.
  void load(std::string_view name, std::string_view contents) {
    options.file = folder.write(name, contents);
    const auto result = maps::import_map(options);
    if (!result) throw std::runtime_error(result.error());
    imported = *result;
  }

  std::string refusal(std::string_view name, std::string_view contents) {
    options.file = folder.write(name, contents);
    const auto result = maps::import_map(options);
    return result ? "it was imported" : result.error();
  }

  [[nodiscard]] const MapData& data() const { return data_of(*imported.map); }
  [[nodiscard]] std::string report() const { return maps::describe_map(imported, options); }
  [[nodiscard]] std::size_t island_count() const {
    return maps::list_islands(*imported.map).size();
  }

  [[nodiscard]] double floor_area() const {
    double area = 0;
    for (const maps::MapIsland& island : maps::list_islands(*imported.map)) area += island.area;
    return area;
  }

  /// Of the highest floor there, up to a height. With none, it is not a number.
  [[nodiscard]] double floor_at(double x, double z, double top = 1000) const {
    const auto y = floor_under(*imported.map, point_at(x, top, z));
    return y ? maps::in_metres(*y) : std::nan("");
  }
  [[nodiscard]] bool has_floor(double x, double z, double top = 1000) const {
    return !std::isnan(floor_at(x, z, top));
  }

  Folder folder;
  maps::ImportOptions options;
  maps::ImportedMap imported;
};

}  // namespace riposte::test
