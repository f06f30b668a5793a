// Finds the shapes of a Tiled map: its objects, and the collision shapes of its tiles.
#include <algorithm>
#include <map>
#include <numbers>
#include <set>

#include "text/text.hpp"
#include "tools/map/readers.hpp"
#include "tools/map/tiled_data.hpp"

namespace riposte::maps {
namespace {

constexpr std::size_t most_wall_corners = 400'000;
constexpr int deepest_group = 64;
constexpr int ellipse_corners = 16;
/// In metres.
constexpr double line_thickness = 0.1;

// A tile's number has flags in its top bits.
constexpr std::uint32_t flipped_across = 1U << 31U;
constexpr std::uint32_t flipped_down = 1U << 30U;
constexpr std::uint32_t flipped_diagonally = 1U << 29U;
constexpr std::uint32_t tile_number_mask = (1U << 28U) - 1;

/// In pixels, with Tiled's y as z.
using PixelOutline = std::vector<Vector3>;
using PixelOutlines = std::vector<PixelOutline>;

struct TileShapes {
  Vector3 size;
  Vector3 offset;
  Vector3 anchor;  ///< The share of its size by which an object's place is from its top left.
  PixelOutlines outlines;
};

/// An object, which takes what it lacks from its template.
struct TiledObject {
  pugi::xml_node own;
  pugi::xml_node base;

  [[nodiscard]] double number(const char* name) const {
    return tiled_number(own, name, tiled_number(base, name));
  }
  [[nodiscard]] pugi::xml_node child(const char* name) const {
    return own.child(name).empty() ? base.child(name) : own.child(name);
  }
};

Vector3 pair_of(pugi::xml_node node, const char* x, const char* y, Vector3 otherwise = {}) {
  return {tiled_number(node, x, otherwise.x), 0, tiled_number(node, y, otherwise.z)};
}

Vector3 stretched(Vector3 point, Vector3 by) { return {point.x * by.x, 0, point.z * by.z}; }

PixelOutline rectangle_of(Vector3 size) { return {{}, {size.x, 0, 0}, size, {0, 0, size.z}}; }

PixelOutline ellipse_of(Vector3 size) {
  PixelOutline outline;
  for (int i = 0; i < ellipse_corners; ++i) {
    const double angle = 2 * std::numbers::pi * i / ellipse_corners;
    outline.push_back(stretched({1 + std::cos(angle), 0, 1 + std::sin(angle)}, size * 0.5));
  }
  return outline;
}

PixelOutlines strips_along(const PixelOutline& line, double thickness) {
  PixelOutlines strips;
  for (std::size_t i = 1; i < line.size(); ++i) {
    const Vector3 way = line[i] - line[i - 1];
    if (way.length() == 0) continue;
    const Vector3 along = way * (thickness / 2 / way.length());
    const Vector3 aside{along.z, 0, -along.x};
    strips.push_back({line[i - 1] - along + aside, line[i] + along + aside, line[i] + along - aside,
                      line[i - 1] - along - aside});
  }
  return strips;
}

Vector3 anchor_of(std::string_view alignment) {
  if (alignment.empty() || alignment == "unspecified") return {0, 0, 1};
  const auto share = [](bool first, bool last) { return first ? 0 : 0.5 + (last ? 0.5 : 0); };
  return {share(alignment.ends_with("left"), alignment.ends_with("right")), 0,
          share(alignment.starts_with("top"), alignment.starts_with("bottom"))};
}

/// From the tile's top left, as its flags turn it. The size is turned too.
TileShapes flipped(TileShapes tile, std::uint32_t flags) {
  const bool diagonally = (flags & flipped_diagonally) != 0;
  if (diagonally) std::swap(tile.size.x, tile.size.z);
  for (PixelOutline& outline : tile.outlines) {
    for (Vector3& point : outline) {
      if (diagonally) std::swap(point.x, point.z);
      if ((flags & flipped_across) != 0) point.x = tile.size.x - point.x;
      if ((flags & flipped_down) != 0) point.z = tile.size.z - point.z;
    }
  }
  return tile;
}

bool is_layer(pugi::xml_node node) {
  const std::string_view kind = node.name();
  return kind == "group" || kind == "layer" || kind == "objectgroup";
}

bool is_named_for_walls(pugi::xml_node layer) {
  const std::string name = lower_case(layer.attribute("name").value());
  return std::ranges::any_of(
      std::array{"wall", "colli", "obstacle", "block", "solid"},
      [&](const char* word) { return name.find(word) != std::string::npos; });
}

class TiledReader {
 public:
  explicit TiledReader(const ImportOptions& options)
      : options_(&options), map_(documents_.open(options.file, "map")) {
    const std::string_view orientation = map_.attribute("orientation").as_string("orthogonal");
    if (orientation != "orthogonal")
      throw ImportError("is {}, and only orthogonal maps can be read", in_quotes(orientation));
    tile_size_ = pair_of(map_, "tilewidth", "tileheight");
    if (std::min(tile_size_.x, tile_size_.z) < 1)
      throw ImportError("needs a tilewidth and a tileheight of 1 or more");
    scale_ = options.scale.value_or(1 / tile_size_.x);
  }

  TiledPlan read() {
    const std::filesystem::path folder = options_->file.parent_path();
    for (const pugi::xml_node tileset : map_.children("tileset"))
      tilesets_[tileset.attribute("firstgid").as_uint()] = opened(tileset, folder);
    const auto holds_walls = [](pugi::xml_node node) {
      return is_layer(node) && is_named_for_walls(node);
    };
    every_object_ = options_->layers.empty() && map_.find_node(holds_walls).empty();
    add_group(map_, {}, false, 0);
    for (const std::string& name : options_->layers) {
      if (names_.contains(name)) continue;
      std::string known;
      for (const std::string& other : names_)
        known += (known.empty() ? "" : ", ") + in_quotes(other);
      throw ImportError("has no layer {}; it has {}", in_quotes(name), known.substr(0, 1000));
    }
    Extent3 bounds{{}, stretched(pair_of(map_, "width", "height"), tile_size_)};
    if (map_.attribute("infinite").as_bool() && chunks_) bounds = *chunks_;
    if (bounds.high.x <= bounds.low.x || bounds.high.z <= bounds.low.z)
      throw ImportError("needs a width and a height of 1 or more");
    plan_.bounds = placed(rectangle_of(bounds.high - bounds.low), bounds.low);
    return std::move(plan_);
  }

 private:
  /// A tileset, and the folder that its own paths start from.
  using Tileset = std::pair<pugi::xml_node, std::filesystem::path>;

  Tileset opened(pugi::xml_node tileset, const std::filesystem::path& folder) {
    if (tileset.attribute("source").empty()) return {tileset, folder};
    const std::filesystem::path file = folder / tileset.attribute("source").value();
    return {documents_.open(file, "tileset"), file.parent_path()};
  }

  [[nodiscard]] std::vector<Position> placed(const PixelOutline& outline, Vector3 offset) const {
    std::vector<Position> corners;
    for (const Vector3 point : outline) {
      const Vector3 at = (point + offset) * (scale_ * 1000);
      const bool is_near = at.length() <= 1e8;
      if (!is_near) throw ImportError("reaches more than 100 km out; is --scale right?");
      corners.push_back(position_of(at));
    }
    return corners;
  }

  void count_corners(std::size_t more) {
    corners_ += more;
    if (corners_ > most_wall_corners)
      throw ImportError("its shapes have more than {} corners", most_wall_corners);
  }

  void add_walls(const PixelOutlines& outlines, Vector3 offset) {
    for (const PixelOutline& outline : outlines) {
      count_corners(outline.size());
      if (outline.size() >= 3) plan_.walls.push_back(placed(outline, offset));
    }
  }

  /// `named` says that a group round it was chosen.
  void add_group(pugi::xml_node group, Vector3 offset, bool named, int depth) {
    if (depth > deepest_group) throw ImportError("has groups more than {} deep", deepest_group);
    for (const pugi::xml_node layer : group.children()) {
      const std::string_view kind = layer.name();
      if (!is_layer(layer)) continue;
      const std::string name = layer.attribute("name").value();
      names_.insert(name);
      const bool chosen =
          named || (options_->layers.empty() ? is_named_for_walls(layer)
                                             : std::ranges::count(options_->layers, name) > 0);
      const Vector3 moved = offset + pair_of(layer, "offsetx", "offsety");
      const std::size_t before = plan_.walls.size();
      if (kind == "group") {
        add_group(layer, moved, chosen, depth + 1);
        continue;
      }
      note_chunks(layer.child("data"));
      if (!chosen && !options_->layers.empty()) continue;
      if (kind == "layer") add_tiles(layer, moved, chosen);
      for (const pugi::xml_node object : layer.children("object")) {
        if (chosen || every_object_ || !object.attribute("gid").empty())
          add_walls(outlines_of(object, options_->file.parent_path(), true), moved);
      }
      if (plan_.walls.size() == before && !chosen) continue;
      options_->progress(
          fmt::format("Walls from layer {}: {}", in_quotes(name), plan_.walls.size() - before));
    }
  }

  void note_chunks(pugi::xml_node data) {
    for (const pugi::xml_node chunk : data.children("chunk")) {
      const Vector3 first = stretched(pair_of(chunk, "x", "y"), tile_size_);
      if (!chunks_) chunks_ = {first, first};
      chunks_->include(first);
      chunks_->include(first + stretched(pair_of(chunk, "width", "height"), tile_size_));
    }
  }

  /// In a layer that was chosen and has no collision shapes, every tile is a wall.
  void add_tiles(pugi::xml_node layer, Vector3 offset, bool chosen) {
    const std::vector<TileBlock> blocks = documents_.tiles_of(layer);
    const bool whole_tiles = chosen && std::ranges::all_of(blocks, [&](const TileBlock& block) {
                               return std::ranges::all_of(block.tiles, [&](std::uint32_t number) {
                                 return number == 0 || tile_of(number).outlines.empty();
                               });
                             });
    for (const auto& [left, top, columns, tiles] : blocks) {
      for (std::size_t i = 0; i < tiles.size(); ++i) {
        if (tiles[i] == 0) continue;
        const std::size_t row = i / columns;
        const Vector3 cell{left + static_cast<double>(i % columns), 0,
                           top + static_cast<double>(row)};
        const Vector3 corner = offset + stretched(cell, tile_size_);
        if (whole_tiles) {
          double run = 1;
          for (; (i + 1) % columns != 0 && tiles[i + 1] != 0; ++i) ++run;
          add_walls({rectangle_of(stretched({run, 0, 1}, tile_size_))}, corner);
        } else {
          // A tile that is larger than the grid's stands on its cell's bottom left.
          const TileShapes tile = flipped(tile_of(tiles[i]), tiles[i]);
          add_walls(tile.outlines,
                    corner + tile.offset + Vector3{0, 0, tile_size_.z - tile.size.z});
        }
      }
    }
  }

  const TileShapes& tile_of(std::uint32_t number) {
    number &= tile_number_mask;
    const auto after = tilesets_.upper_bound(number);
    if (after == tilesets_.begin())
      throw ImportError("has tile {}, which is in no tileset", number);
    return tile_in(std::prev(after)->second, number - std::prev(after)->first);
  }

  const TileShapes& tile_in(const Tileset& source, std::uint32_t id) {
    const auto& [tileset, folder] = source;
    const auto [entry, is_new] = tiles_.try_emplace(tileset);
    std::map<std::uint32_t, TileShapes>& tiles = entry->second;
    if (is_new) {
      const TileShapes plain{pair_of(tileset, "tilewidth", "tileheight", tile_size_),
                             pair_of(tileset.child("tileoffset"), "x", "y"),
                             anchor_of(tileset.attribute("objectalignment").value())};
      for (const pugi::xml_node tile : tileset.children("tile")) {
        TileShapes& shapes = tiles[tile.attribute("id").as_uint()] = plain;
        shapes.size = pair_of(tile, "width", "height",
                              pair_of(tile.child("image"), "width", "height", plain.size));
        for (const pugi::xml_node object : tile.child("objectgroup").children("object")) {
          for (PixelOutline& outline : outlines_of(object, folder, false)) {
            count_corners(outline.size());
            shapes.outlines.push_back(std::move(outline));
          }
        }
      }
      tiles[UINT32_MAX] = plain;
    }
    return tiles.at(tiles.contains(id) ? id : UINT32_MAX);
  }

  /// The collision shapes of an object that shows a tile, from the object's place.
  static PixelOutlines fitted(const TileShapes& tile, Vector3 size) {
    if (tile.size.x <= 0 || tile.size.z <= 0) return {};
    if (size.length() == 0) size = tile.size;
    PixelOutlines outlines = tile.outlines;
    for (PixelOutline& outline : outlines) {
      for (Vector3& point : outline) {
        point = stretched(point + tile.offset, {size.x / tile.size.x, 0, size.z / tile.size.z}) -
                stretched(tile.anchor, size);
      }
    }
    return outlines;
  }

  [[nodiscard]] PixelOutlines shape_of(const TiledObject& object, Vector3 size) const {
    if (const auto polygon = object.child("polygon")) return {tiled_points(polygon)};
    if (const auto line = object.child("polyline"))
      return strips_along(tiled_points(line), line_thickness / scale_);
    if (!object.child("text").empty() || !object.child("point").empty() || size.x * size.z == 0)
      return {};
    return {object.child("ellipse").empty() ? rectangle_of(size) : ellipse_of(size)};
  }

  PixelOutlines outlines_of(pugi::xml_node node, const std::filesystem::path& folder,
                            bool may_be_tile) {
    const std::filesystem::path file = folder / node.attribute("template").value();
    const pugi::xml_node base =
        node.attribute("template").empty() ? pugi::xml_node() : documents_.open(file, "template");
    const TiledObject object{node, base.child("object")};
    const Vector3 size{object.number("width"), 0, object.number("height")};
    const std::uint32_t own_tile = node.attribute("gid").as_uint();
    const std::uint32_t base_tile = object.base.attribute("gid").as_uint();
    PixelOutlines outlines;
    if (may_be_tile && own_tile != 0) {
      outlines = fitted(flipped(tile_of(own_tile), own_tile), size);
    } else if (may_be_tile && base_tile != 0) {
      const pugi::xml_node tileset = base.child("tileset");
      const std::uint32_t id =
          (base_tile & tile_number_mask) - tileset.attribute("firstgid").as_uint();
      outlines = fitted(flipped(tile_in(opened(tileset, file.parent_path()), id), base_tile), size);
    } else {
      outlines = shape_of(object, size);
    }
    const double angle = object.number("rotation") * std::numbers::pi / 180;
    const Vector3 across{std::cos(angle), 0, std::sin(angle)};
    const Vector3 down{-across.z, 0, across.x};
    const Vector3 place{object.number("x"), 0, object.number("y")};
    for (PixelOutline& outline : outlines) {
      for (Vector3& point : outline) point = place + (across * point.x) + (down * point.z);
    }
    return outlines;
  }

  const ImportOptions* options_;
  TiledDocuments documents_;
  pugi::xml_node map_;
  Vector3 tile_size_;
  double scale_ = 1;
  bool every_object_ = false;                  ///< Nothing says which layers hold the walls.
  std::map<std::uint32_t, Tileset> tilesets_;  ///< By the number of their first tile.
  std::map<pugi::xml_node, std::map<std::uint32_t, TileShapes>> tiles_;
  std::set<std::string> names_;
  std::optional<Extent3> chunks_;
  std::size_t corners_ = 0;
  TiledPlan plan_;
};

}  // namespace

TiledPlan read_tiled(const ImportOptions& options) { return TiledReader(options).read(); }

}  // namespace riposte::maps
