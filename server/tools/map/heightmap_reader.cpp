// Reads a 16-bit heightmap, and makes triangles of it: few where it is even, and more where not.
#include <stb/stb_image.h>

#include <algorithm>
#include <memory>

#include "tools/map/files.hpp"
#include "tools/map/readers.hpp"

namespace riposte::maps {
namespace {

constexpr int widest_heightmap = 4097;
constexpr std::size_t most_heightmap_bytes = std::size_t{128} << 20U;
constexpr std::size_t most_patches = 200'000;
constexpr double least_height_error = 0.05;

struct Heightmap {
  int columns = 0;
  int rows = 0;
  std::vector<std::uint16_t> samples;

  [[nodiscard]] std::size_t place(int x, int z) const {
    return (static_cast<std::size_t>(z) * static_cast<std::size_t>(columns)) +
           static_cast<std::size_t>(x);
  }
  [[nodiscard]] double at(int x, int z) const { return samples[place(x, z)]; }
};

void check_heightmap_size(int columns, int rows) {
  if (std::min(columns, rows) < 2 || std::max(columns, rows) > widest_heightmap) {
    throw ImportError("has {} by {} samples; each side must have 2 to {}", columns, rows,
                      widest_heightmap);
  }
}

Heightmap decode_png(const std::string& file) {
  const auto* bytes = reinterpret_cast<const stbi_uc*>(file.data());
  const auto size = static_cast<int>(file.size());
  Heightmap map;
  int channels = 0;
  if (!file.starts_with("\x89PNG")) throw ImportError("is not a PNG");
  if (stbi_info_from_memory(bytes, size, &map.columns, &map.rows, &channels) == 0)
    throw ImportError("is a PNG whose header is damaged, or whose size is too great");
  check_heightmap_size(map.columns, map.rows);
  if (stbi_is_16_bit_from_memory(bytes, size) == 0)
    throw ImportError("has too few bits for heights; export it as 16-bit greyscale");
  const std::unique_ptr<stbi_us, void (*)(void*)> samples(
      stbi_load_16_from_memory(bytes, size, &map.columns, &map.rows, &channels, 1),
      stbi_image_free);
  if (!samples) throw ImportError("is a PNG that is damaged or cut short");
  map.samples.assign(samples.get(), samples.get() + map.place(0, map.rows));
  return map;
}

Heightmap decode_raw(const std::string& file) {
  const auto side = static_cast<int>(std::lround(std::sqrt(static_cast<double>(file.size()) / 2)));
  Heightmap map{side, side};
  if (2 * map.place(0, side) != file.size())
    throw ImportError("has {} bytes, which is no square of 16-bit samples", file.size());
  check_heightmap_size(side, side);
  for (std::size_t i = 0; i < file.size(); i += 2) {
    map.samples.push_back(static_cast<std::uint16_t>(
        static_cast<std::uint8_t>(file[i]) + (256 * static_cast<std::uint8_t>(file[i + 1]))));
  }
  return map;
}

/// A rectangle of samples, both ends included.
struct HeightPatch {
  int left = 0;
  int top = 0;
  int right = 0;
  int bottom = 0;
};

/// Whether all its samples are near the plane that its corners give.
bool is_even(const Heightmap& map, HeightPatch patch, double error) {
  const auto [left, top, right, bottom] = patch;
  const std::array ends{map.at(left, top), map.at(right, top), map.at(left, bottom),
                        map.at(right, bottom)};
  const double across = (ends[1] + ends[3] - ends[0] - ends[2]) / 2 / (right - left);
  const double down = (ends[2] + ends[3] - ends[0] - ends[1]) / 2 / (bottom - top);
  const double first = ((3 * ends[0]) + ends[1] + ends[2] - ends[3]) / 4;
  for (int z = top; z <= bottom; ++z) {
    for (int x = left; x <= right; ++x) {
      if (std::abs(first + (across * (x - left)) + (down * (z - top)) - map.at(x, z)) > error)
        return false;
    }
  }
  return true;
}

/// Empty if that would take too many.
std::vector<HeightPatch> even_patches(const Heightmap& map, double error) {
  std::vector<HeightPatch> done;
  std::vector<HeightPatch> waiting{{0, 0, map.columns - 1, map.rows - 1}};
  while (!waiting.empty()) {
    if (done.size() == most_patches) return {};
    const HeightPatch patch = waiting.back();
    waiting.pop_back();
    const auto [left, top, right, bottom] = patch;
    if (std::max(right - left, bottom - top) == 1 || is_even(map, patch, error)) {
      done.push_back(patch);
    } else if (right - left >= bottom - top) {
      waiting.push_back({left, top, (left + right) / 2, bottom});
      waiting.push_back({(left + right) / 2, top, right, bottom});
    } else {
      waiting.push_back({left, top, right, (top + bottom) / 2});
      waiting.push_back({left, (top + bottom) / 2, right, bottom});
    }
  }
  return done;
}

/// It takes in its neighbours' corners, so that no crack is left between them.
void add_patch(HeightPatch patch, const auto& is_corner, const auto& point, LevelBuilder& level) {
  const auto [left, top, right, bottom] = patch;
  std::vector<Vector3> ring;
  const auto visit = [&](int x, int z) {
    if (is_corner(x, z)) ring.push_back(point(x, z));
  };
  for (int z = top; z < bottom; ++z) visit(left, z);
  for (int x = left; x < right; ++x) visit(x, bottom);
  for (int z = bottom; z > top; --z) visit(right, z);
  for (int x = right; x > left; --x) visit(x, top);
  if (ring.size() == 4) {
    level.add_triangle({ring[0], ring[1], ring[2]});
    level.add_triangle({ring[0], ring[2], ring[3]});
    return;
  }
  const Vector3 middle = (point((left + right) / 2, (top + bottom) / 2) +
                          point((left + right + 1) / 2, (top + bottom + 1) / 2)) *
                         0.5;
  for (std::size_t i = 0; i < ring.size(); ++i)
    level.add_triangle({middle, ring[i], ring[(i + 1) % ring.size()]});
}

}  // namespace

Level read_heightmap(const ImportOptions& options, bool is_png) {
  const std::string file = read_input(options.file, most_heightmap_bytes);
  const Heightmap map = is_png ? decode_png(file) : decode_raw(file);
  const double unit = in_metres(options.height.value_or(100_m)) / 65'535;
  const double spacing = options.scale.value_or(1);
  double error = least_height_error;
  std::vector<HeightPatch> patches;
  while ((patches = even_patches(map, error / unit)).empty()) error *= 1.5;
  if (error > least_height_error)
    options.progress(fmt::format("Simplifying the ground to within about {:.2f} m", error));

  std::vector<bool> corners(map.samples.size());
  for (const auto [left, top, right, bottom] : patches) {
    for (const int x : {left, right}) corners[map.place(x, top)] = true;
    for (const int x : {left, right}) corners[map.place(x, bottom)] = true;
  }
  const auto is_corner = [&](int x, int z) -> bool { return corners[map.place(x, z)]; };
  const auto point = [&](int x, int z) {
    return Vector3{x * spacing, map.at(x, z) * unit, z * spacing};
  };
  LevelBuilder level(1, false);
  for (const HeightPatch patch : patches) add_patch(patch, is_corner, point, level);
  return level.finish();
}

}  // namespace riposte::maps
