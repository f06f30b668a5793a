// Opens a Tiled map's XML files, and decodes the values in them.
#pragma once

#include <map>

#include <pugixml.hpp>

#include "tools/map/level.hpp"

namespace riposte::maps {

/// A layer's tiles, or those of one chunk of an infinite map, row by row.
struct TileBlock {
  double left = 0;
  double top = 0;
  std::size_t columns = 0;
  std::vector<std::uint32_t> tiles;
};

/// The first file that it opens is the map. The limits on bytes and on tiles are for all together.
class TiledDocuments {
 public:
  /// Its root element, which must have that name. Each file is read once.
  pugi::xml_node open(const std::filesystem::path& file, const char* root);
  std::vector<TileBlock> tiles_of(pugi::xml_node layer);

 private:
  TileBlock block_of(pugi::xml_node sized, pugi::xml_node contents, pugi::xml_node data);

  std::map<std::filesystem::path, pugi::xml_document> documents_;
  std::size_t bytes_left_ = std::size_t{64} << 20U;
  double tiles_left_ = 32e6;
};

double tiled_number(pugi::xml_node node, const char* attribute, double otherwise = 0);
/// Of a polygon or a polyline, with Tiled's y as z.
std::vector<Vector3> tiled_points(pugi::xml_node shape);

}  // namespace riposte::maps
