// Reads the triangles of a glTF or GLB scene through tinygltf. Images are never opened.
#include <tiny_gltf.h>

#include <algorithm>
#include <cstring>
#include <numeric>

#include <nlohmann/json.hpp>

#include "text/text.hpp"
#include "tools/map/files.hpp"
#include "tools/map/readers.hpp"

namespace riposte::maps {
namespace {

constexpr std::size_t most_gltf_json = std::size_t{128} << 20U;
constexpr int deepest_gltf_json = 64;

/// An affine transform, as the images of the three axes and of the origin.
struct NodeTransform {
  std::array<Vector3, 3> axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  Vector3 origin;

  [[nodiscard]] Vector3 turned(Vector3 v) const {
    return (axes[0] * v.x) + (axes[1] * v.y) + (axes[2] * v.z);
  }
  [[nodiscard]] Vector3 moved(Vector3 v) const { return turned(v) + origin; }
  [[nodiscard]] NodeTransform after(const NodeTransform& inner) const {
    return {{turned(inner.axes[0]), turned(inner.axes[1]), turned(inner.axes[2])},
            moved(inner.origin)};
  }
  [[nodiscard]] bool mirrors() const { return axes[0].cross(axes[1]).dot(axes[2]) < 0; }
};

NodeTransform transform_of(const tinygltf::Node& node) {
  if (const std::vector<double>& m = node.matrix; m.size() == 16)
    return {{{{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}}}, {m[12], m[13], m[14]}};
  NodeTransform transform;
  for (std::size_t i = 0; Vector3 & axis : transform.axes) {
    if (node.scale.size() == 3) axis = axis * node.scale[i++];
    if (const std::vector<double>& q = node.rotation; q.size() == 4) {
      const Vector3 about{q[0], q[1], q[2]};
      const Vector3 twist = about.cross(axis) * (2 / (about.dot(about) + (q[3] * q[3])));
      axis = axis + (twist * q[3]) + about.cross(twist);
    }
  }
  if (const std::vector<double>& t = node.translation; t.size() == 3)
    transform.origin = {t[0], t[1], t[2]};
  return transform;
}

const auto& gltf_item(const auto& list, int index, const char* kind) {
  if (index < 0 || index >= std::ssize(list))
    throw ImportError("names {} {}, which it does not have", kind, index);
  return list[static_cast<std::size_t>(index)];
}

template <class Number>
double stored_number(const unsigned char* bytes, bool normalized) {
  Number number{};
  std::memcpy(&number, bytes, sizeof number);
  const auto value = static_cast<double>(number);
  return normalized ? value / static_cast<double>(std::numeric_limits<Number>::max()) : value;
}

/// An accessor, checked against its buffer.
class AccessorView {
 public:
  AccessorView(const tinygltf::Model& model, int index, int type)
      : accessor_(&gltf_item(model.accessors, index, "accessor")) {
    if (accessor_->sparse.isSparse)
      throw ImportError("accessor {} is sparse; export it without sparse accessors", index);
    const auto& view = gltf_item(model.bufferViews, accessor_->bufferView, "buffer view");
    const auto& data = gltf_item(model.buffers, view.buffer, "buffer").data;
    const int stride = accessor_->ByteStride(view);
    if (accessor_->type != type || stride <= 0)
      throw ImportError("accessor {} has the wrong type or stride", index);
    stride_ = static_cast<std::size_t>(stride);
    width_ = static_cast<std::size_t>(
        tinygltf::GetComponentSizeInBytes(static_cast<std::uint32_t>(accessor_->componentType)));
    const std::size_t last = width_ * (type == TINYGLTF_TYPE_VEC3 ? 3 : 1);
    if (std::max({view.byteOffset, view.byteLength, accessor_->byteOffset, size()}) > data.size() ||
        view.byteOffset + view.byteLength > data.size() ||
        accessor_->byteOffset + (size() * stride_) + last > view.byteLength + stride_)
      throw ImportError("accessor {} runs past the end of its buffer", index);
    first_ = data.data() + view.byteOffset + accessor_->byteOffset;
  }

  [[nodiscard]] std::size_t size() const { return accessor_->count; }

  [[nodiscard]] double number(std::size_t element, std::size_t part) const {
    const unsigned char* bytes = first_ + (element * stride_) + (part * width_);
    switch (accessor_->componentType) {
      case TINYGLTF_COMPONENT_TYPE_BYTE:
        return stored_number<std::int8_t>(bytes, accessor_->normalized);
      case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE:
        return stored_number<std::uint8_t>(bytes, accessor_->normalized);
      case TINYGLTF_COMPONENT_TYPE_SHORT:
        return stored_number<std::int16_t>(bytes, accessor_->normalized);
      case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT:
        return stored_number<std::uint16_t>(bytes, accessor_->normalized);
      case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT: return stored_number<std::uint32_t>(bytes, false);
      case TINYGLTF_COMPONENT_TYPE_FLOAT: return stored_number<float>(bytes, false);
      default: throw ImportError("has an accessor whose component type is not glTF's");
    }
  }

 private:
  const tinygltf::Accessor* accessor_;
  const unsigned char* first_ = nullptr;
  std::size_t stride_ = 0;
  std::size_t width_ = 0;
};

void add_primitive(const tinygltf::Model& model, const tinygltf::Primitive& primitive,
                   const NodeTransform& transform, LevelBuilder& level) {
  const auto position = primitive.attributes.find("POSITION");
  const int mode = primitive.mode;
  if (position == primitive.attributes.end() || mode < TINYGLTF_MODE_TRIANGLES) return;
  const AccessorView points(model, position->second, TINYGLTF_TYPE_VEC3);
  std::optional<AccessorView> indices;
  if (primitive.indices >= 0) indices.emplace(model, primitive.indices, TINYGLTF_TYPE_SCALAR);
  const auto corner = [&](std::size_t i) {
    const double index = indices ? indices->number(i, 0) : static_cast<double>(i);
    const bool exists = index >= 0 && index < static_cast<double>(points.size());
    if (!exists) throw ImportError("names vertex {} of a mesh that has {}", index, points.size());
    const auto at = static_cast<std::size_t>(index);
    return transform.moved({points.number(at, 0), points.number(at, 1), points.number(at, 2)});
  };
  const std::size_t count = indices ? indices->size() : points.size();
  for (std::size_t i = 0; i + 2 < count; i += mode == TINYGLTF_MODE_TRIANGLES ? 3 : 1) {
    FaceCorners face{corner(mode == TINYGLTF_MODE_TRIANGLE_FAN ? 0 : i), corner(i + 1),
                     corner(i + 2)};
    if (transform.mirrors() != (mode == TINYGLTF_MODE_TRIANGLE_STRIP && i % 2 == 1))
      std::swap(face[1], face[2]);
    level.add_triangle(face);
  }
}

/// The library copies JSON by recursion, and its own errors would not name these causes.
void check_gltf_json(std::string_view text) {
  using Json = nlohmann::json;
  if (text.size() > most_gltf_json) throw ImportError("has over 128 MiB of JSON; export a GLB");
  std::size_t values = 0;
  const auto keeps = [&](int depth, Json::parse_event_t event, const Json& value) {
    if (depth > deepest_gltf_json || ++values > 2 * max_level_faces)
      throw ImportError("has JSON that is too deep or has too many values");
    return depth != 1 || event != Json::parse_event_t::key || value == "extensionsRequired";
  };
  const Json root = Json::parse(text, keeps, false);
  if (!root.is_object()) throw ImportError("is not glTF: its JSON is damaged or cut short");
  for (const Json& name : root.value("extensionsRequired", Json::array())) {
    if (name == "KHR_draco_mesh_compression" || name == "EXT_meshopt_compression" ||
        name == "EXT_mesh_gpu_instancing")
      throw ImportError("needs {}; export it without that", name.get<std::string>());
  }
}

std::string_view json_of_glb(std::string_view bytes) {
  constexpr std::size_t header_size = 20;
  const auto word_at = [&](std::size_t place) -> std::size_t {
    std::uint32_t word = 0;
    if (bytes.size() < place + sizeof word) throw ImportError("is cut short");
    std::memcpy(&word, bytes.data() + place, sizeof word);
    return word;
  };
  const std::size_t end = header_size + word_at(12);
  // The whole file's length, and then that of the chunk after the JSON.
  if (bytes.size() < std::max(word_at(8), end) ||
      (bytes.size() > end && bytes.size() < end + 8 + word_at(end)))
    throw ImportError("is cut short");
  return bytes.substr(header_size, end - header_size);
}

/// `left` counts down the bytes that its other files may have.
bool read_gltf_buffer(std::vector<unsigned char>* out, std::string* error, const std::string& path,
                      void* left) {
  const std::string kind = lower_case(std::filesystem::path(path).extension().string());
  if (kind == ".png" || kind == ".jpg" || kind == ".jpeg") return false;
  try {
    const std::string bytes = read_input(path, *static_cast<std::size_t*>(left));
    *static_cast<std::size_t*>(left) -= bytes.size();
    out->assign(bytes.begin(), bytes.end());
    return true;
  } catch (const ImportError& refusal) {
    *error = refusal.what();
    return false;
  }
}

tinygltf::Model load_gltf(const std::filesystem::path& file) {
  const std::string bytes = read_input(file);
  const bool binary = bytes.starts_with("glTF");
  check_gltf_json(binary ? json_of_glb(bytes) : bytes);
  tinygltf::TinyGLTF loader;
  loader.SetImageLoader([](tinygltf::Image*, int, std::string*, std::string*, int, int,
                           const unsigned char*, int, void*) { return true; },
                        nullptr);
  std::size_t left = max_input_size;
  const auto exists = [](const std::string& path, void*) {
    std::error_code ignored;
    return std::filesystem::exists(path, ignored);
  };
  loader.SetFsCallbacks({exists, [](const std::string& path, void*) { return path; },
                         read_gltf_buffer, nullptr, &left});
  tinygltf::Model model;
  std::string error;
  std::string warning;
  const auto size = static_cast<unsigned>(bytes.size());
  const std::string folder = file.parent_path().string();
  if (binary ? loader.LoadBinaryFromMemory(&model, &error, &warning,
                                           reinterpret_cast<const unsigned char*>(bytes.data()),
                                           size, folder)
             : loader.LoadASCIIFromString(&model, &error, &warning, bytes.data(), size, folder))
    return model;
  throw ImportError("is not valid glTF: {}",
                    printable(error.substr(0, std::min<std::size_t>(error.find('\n'), 200))));
}

/// With no scene, every node that has no parent.
std::vector<int> roots_of(const tinygltf::Model& model) {
  if (!model.scenes.empty())
    return gltf_item(model.scenes, std::max(model.defaultScene, 0), "scene").nodes;
  std::vector<int> roots(model.nodes.size());
  std::iota(roots.begin(), roots.end(), 0);
  for (const tinygltf::Node& node : model.nodes) {
    for (const int child : node.children) {
      std::ignore = gltf_item(roots, child, "node");
      roots[static_cast<std::size_t>(child)] = -1;
    }
  }
  std::erase(roots, -1);
  return roots;
}

}  // namespace

Level read_gltf(const ImportOptions& options) {
  const tinygltf::Model model = load_gltf(options.file);
  LevelBuilder level(options.scale.value_or(1), options.z_up);
  std::vector<std::pair<int, NodeTransform>> waiting;
  for (const int root : roots_of(model)) waiting.emplace_back(root, NodeTransform{});
  std::vector<bool> seen(model.nodes.size());
  std::size_t primitives = 0;
  while (!waiting.empty()) {
    const auto [index, parent] = waiting.back();
    waiting.pop_back();
    const tinygltf::Node& node = gltf_item(model.nodes, index, "node");
    if (seen[static_cast<std::size_t>(index)])
      throw ImportError("node {} has two parents, or is inside itself", index);
    seen[static_cast<std::size_t>(index)] = true;
    const NodeTransform transform = parent.after(transform_of(node));
    for (const int child : node.children) waiting.emplace_back(child, transform);
    if (node.mesh < 0) continue;
    for (const auto& primitive : gltf_item(model.meshes, node.mesh, "mesh").primitives) {
      if (++primitives > max_level_faces) throw ImportError("has too many meshes");
      add_primitive(model, primitive, transform, level);
    }
  }
  return level.finish();
}

}  // namespace riposte::maps
