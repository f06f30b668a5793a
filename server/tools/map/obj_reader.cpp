// Reads Wavefront OBJ through tinyobjloader. Materials are never opened.
#include <tiny_obj_loader.h>

#include <algorithm>
#include <charconv>
#include <sstream>

#include "text/text.hpp"
#include "tools/map/files.hpp"
#include "tools/map/readers.hpp"

namespace riposte::maps {
namespace {

constexpr std::size_t longest_obj_line = std::size_t{1} << 20U;

/// The library knows nothing of byte order marks, continued lines or comments at a line's end.
std::string plain_obj(std::string text) {
  if (text.find('\0') != std::string::npos)
    throw ImportError("is not OBJ text: it is binary, or in UTF-16");
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  bool in_comment = false;
  bool continued = false;
  std::size_t length = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool ends_line = text[i] == '\n' || text[i] == '\r';
    const bool continues =
        !in_comment && text[i] == '\\' && (text[i + 1] == '\n' || text[i + 1] == '\r');
    in_comment = !ends_line && (in_comment || text[i] == '#');
    continued = continues || (continued && ends_line);
    if (in_comment || continued) text[i] = ' ';
    length = ends_line && !continued ? 0 : length + 1;
    if (length > longest_obj_line) throw ImportError("has a line of more than 1 MiB");
  }
  return text;
}

/// The library takes what is no number for 0, and 1,5 for 1.
void check_vertices(std::string_view text) {
  constexpr std::string_view blanks = " \t";
  for (std::size_t number = 1; !text.empty(); ++number) {
    const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
    std::string_view line = text.substr(0, end);
    text.remove_prefix(std::min(end + (text.substr(end).starts_with("\r\n") ? 2 : 1), text.size()));
    line.remove_prefix(std::min(line.find_first_not_of(blanks), line.size()));
    if (!line.starts_with("v ") && !line.starts_with("v\t")) continue;
    line.remove_prefix(1);
    for (int axis = 0; axis < 3; ++axis) {
      line.remove_prefix(std::min(line.find_first_not_of(" \t+"), line.size()));
      const std::string_view word = line.substr(0, line.find_first_of(blanks));
      double value = 0;
      const auto [stop, error] = std::from_chars(word.data(), word.data() + word.size(), value);
      if (error != std::errc() || stop != word.data() + word.size() || !std::isfinite(value)) {
        throw ImportError("line {}: a vertex needs three numbers such as -1.5, not {}", number,
                          in_quotes(word.substr(0, 40)));
      }
      line.remove_prefix(word.size());
    }
  }
}

struct ObjContents {
  std::vector<Vector3> vertices;
  std::vector<std::int64_t> corners;  ///< Of all faces, counting from 1.
  std::vector<std::size_t> sizes;

  void add_vertex(Vector3 at) {
    if (vertices.size() == 3 * max_level_faces)
      throw ImportError("has more than {} vertices; export the collision mesh", vertices.size());
    vertices.push_back(at);
  }

  void add_face(std::span<const tinyobj::index_t> face) {
    if (face.size() < 3) throw ImportError("face {} has fewer than 3 corners", sizes.size() + 1);
    if (corners.size() > 3 * max_level_faces)
      throw ImportError("has more than {} triangles; export the collision mesh", max_level_faces);
    for (const tinyobj::index_t corner : face) {
      const std::int64_t index = corner.vertex_index;
      corners.push_back(index < 0 ? std::ssize(vertices) + index + 1 : index);
    }
    sizes.push_back(face.size());
  }
};

}  // namespace

Level read_obj(const ImportOptions& options) {
  tinyobj::callback_t callbacks;
  callbacks.vertex_cb = [](void* contents, double x, double y, double z, double /*w*/) {
    static_cast<ObjContents*>(contents)->add_vertex({x, y, z});
  };
  callbacks.index_cb = [](void* contents, tinyobj::index_t* corners, int count) {
    static_cast<ObjContents*>(contents)->add_face({corners, static_cast<std::size_t>(count)});
  };
  ObjContents contents;
  std::istringstream text(plain_obj(read_input(options.file)));
  check_vertices(text.view());
  if (!tinyobj::LoadObjWithCallback(text, callbacks, &contents)) throw ImportError("is not OBJ");

  LevelBuilder level(options.scale.value_or(1), options.z_up);
  std::vector<Vector3> polygon;
  auto corner = contents.corners.begin();
  for (std::size_t face = 0; face < contents.sizes.size(); ++face) {
    for (polygon.clear(); polygon.size() < contents.sizes[face]; ++corner) {
      if (*corner < 1 || *corner > std::ssize(contents.vertices)) {
        throw ImportError("face {} names vertex {}, but the vertices are 1 to {}", face + 1,
                          *corner, contents.vertices.size());
      }
      polygon.push_back(contents.vertices[static_cast<std::size_t>(*corner - 1)]);
    }
    level.add_polygon(polygon);
  }
  return level.finish();
}

}  // namespace riposte::maps
