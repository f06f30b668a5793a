#include "tools/map/tiled_data.hpp"

#include <zlib.h>
#include <zstd.h>

#include <algorithm>
#include <charconv>
#include <cstring>

#include "text/base64.hpp"
#include "text/text.hpp"
#include "tools/map/files.hpp"

namespace riposte::maps {
namespace {

/// Those with commas or spaces between them. Empty if anything else is there.
template <class Number>
std::optional<std::vector<Number>> numbers_in(std::string_view text) {
  constexpr std::string_view separators = ", \t\r\n";
  std::vector<Number> numbers;
  for (std::size_t at = 0; (at = text.find_first_not_of(separators, at)) != std::string::npos;) {
    const std::size_t end = std::min(text.find_first_of(separators, at), text.size());
    const auto [stop, error] =
        std::from_chars(text.data() + at, text.data() + end, numbers.emplace_back());
    if (error != std::errc() || stop != text.data() + end || !std::isfinite(numbers.back()))
      return std::nullopt;
    at = end;
  }
  return numbers;
}

/// Empty unless it gives exactly that many bytes.
std::string unpacked(std::string packed, std::string_view compression, std::size_t size) {
  if (compression.empty()) return packed;
  std::string bytes(size, '\0');
  if (compression == "zstd")
    return ZSTD_decompress(bytes.data(), size, packed.data(), packed.size()) == size ? bytes : "";
  if (compression != "zlib" && compression != "gzip")
    throw ImportError("has a layer with the unknown compression {}", in_quotes(compression));
  z_stream stream{};
  stream.next_in = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_in = static_cast<uInt>(packed.size());
  stream.next_out = reinterpret_cast<Bytef*>(bytes.data());
  stream.avail_out = static_cast<uInt>(size);
  constexpr int either_header = 32;
  const bool whole = inflateInit2(&stream, MAX_WBITS + either_header) == Z_OK &&
                     inflate(&stream, Z_FINISH) == Z_STREAM_END && stream.avail_out == 0;
  inflateEnd(&stream);
  return whole ? bytes : "";
}

std::vector<std::uint32_t> decoded_tiles(pugi::xml_node contents, pugi::xml_node data,
                                         std::size_t count) {
  const std::string_view encoding = data.attribute("encoding").value();
  std::vector<std::uint32_t> tiles;
  if (encoding == "csv") return numbers_in<std::uint32_t>(contents.child_value()).value_or(tiles);
  if (encoding == "base64") {
    std::string text = contents.child_value();
    std::erase_if(text, [](unsigned char letter) { return letter <= ' '; });
    const std::string bytes =
        unpacked(from_base64(text).value_or(""), data.attribute("compression").value(), 4 * count);
    tiles.resize(bytes.size() / 4);
    if (!tiles.empty()) std::memcpy(tiles.data(), bytes.data(), 4 * tiles.size());
    return tiles;
  }
  for (const pugi::xml_node tile : contents.children("tile"))
    tiles.push_back(tile.attribute("gid").as_uint());
  return tiles;
}

}  // namespace

pugi::xml_node TiledDocuments::open(const std::filesystem::path& file, const char* root) {
  const auto [entry, is_new] = documents_.try_emplace(file.lexically_normal());
  try {
    if (is_new) {
      const std::string text = read_input(file, bytes_left_);
      bytes_left_ -= text.size();
      if (const auto result = entry->second.load_buffer(text.data(), text.size()); !result) {
        const auto end = text.begin() + std::min(result.offset, std::ssize(text));
        throw ImportError("is not XML: {}, on line {}", lower_case(result.description()),
                          1 + std::count(text.begin(), end, '\n'));
      }
    }
    if (entry->second.child(root).empty()) throw ImportError("is not a Tiled {}", root);
  } catch (const ImportError& error) {
    if (std::string_view(root) == "map") throw;
    throw ImportError("its {} {} {}", root, in_quotes(file.string()), error.what());
  }
  return entry->second.child(root);
}

TileBlock TiledDocuments::block_of(pugi::xml_node sized, pugi::xml_node contents,
                                   pugi::xml_node data) {
  const double columns = std::floor(tiled_number(sized, "width"));
  const double rows = std::floor(tiled_number(sized, "height"));
  const std::string name = in_quotes(data.parent().attribute("name").value());
  if (columns < 1 || rows < 1) throw ImportError("layer {} needs a width and a height", name);
  tiles_left_ -= columns * rows;
  if (tiles_left_ < 0) throw ImportError("has more than 32 million tiles in its layers");
  const auto count = static_cast<std::size_t>(columns * rows);
  TileBlock block{tiled_number(sized, "x"), tiled_number(sized, "y"),
                  static_cast<std::size_t>(columns), decoded_tiles(contents, data, count)};
  if (block.tiles.size() != count)
    throw ImportError("layer {} is damaged: it does not hold {} by {} tiles", name, columns, rows);
  return block;
}

std::vector<TileBlock> TiledDocuments::tiles_of(pugi::xml_node layer) {
  const pugi::xml_node data = layer.child("data");
  std::vector<TileBlock> blocks;
  for (const pugi::xml_node chunk : data.children("chunk"))
    blocks.push_back(block_of(chunk, chunk, data));
  if (blocks.empty() && !data.first_child().empty()) blocks.push_back(block_of(layer, data, data));
  return blocks;
}

double tiled_number(pugi::xml_node node, const char* attribute, double otherwise) {
  if (node.attribute(attribute).empty()) return otherwise;
  const std::string_view text = node.attribute(attribute).value();
  const auto numbers = numbers_in<double>(text);
  if (numbers && numbers->size() == 1) return numbers->front();
  throw ImportError("the {} of an element <{}> must be a number, not {}", attribute,
                    printable(node.name()), in_quotes(text.substr(0, 40)));
}

std::vector<Vector3> tiled_points(pugi::xml_node shape) {
  const auto numbers = numbers_in<double>(shape.attribute("points").value());
  if (!numbers || numbers->size() % 2 != 0) {
    throw ImportError("the points of object {} must be pairs of numbers",
                      shape.parent().attribute("id").as_uint());
  }
  std::vector<Vector3> points;
  for (std::size_t i = 0; i < numbers->size(); i += 2)
    points.push_back({(*numbers)[i], 0, (*numbers)[i + 1]});
  return points;
}

}  // namespace riposte::maps
