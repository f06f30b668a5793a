// The importer's arithmetic on points, which may use floating point.
#pragma once

#include <array>
#include <cmath>

#include "riposte/units.hpp"

namespace riposte::maps {

struct Vector3 {
  double x = 0;
  double y = 0;
  double z = 0;

  Vector3 operator+(Vector3 other) const { return {x + other.x, y + other.y, z + other.z}; }
  Vector3 operator-(Vector3 other) const { return {x - other.x, y - other.y, z - other.z}; }
  Vector3 operator*(double factor) const { return {x * factor, y * factor, z * factor}; }
  [[nodiscard]] double dot(Vector3 other) const {
    return (x * other.x) + (y * other.y) + (z * other.z);
  }
  [[nodiscard]] Vector3 cross(Vector3 other) const {
    return {(y * other.z) - (z * other.y), (z * other.x) - (x * other.z),
            (x * other.y) - (y * other.x)};
  }
  [[nodiscard]] double length() const { return std::sqrt(dot(*this)); }
  [[nodiscard]] Vector3 flat() const { return {x, 0, z}; }
  [[nodiscard]] Vector3 at_height(double height) const { return {x, height, z}; }
};

using FaceCorners = std::array<Vector3, 3>;

/// Twice as long as the triangle's area, and out of its front.
inline Vector3 normal_of(const FaceCorners& face) {
  return (face[1] - face[0]).cross(face[2] - face[0]);
}

/// In millimetres.
inline Vector3 vector_of(Position at) {
  return {static_cast<double>(at.x.count), static_cast<double>(at.y.count),
          static_cast<double>(at.z.count)};
}

inline Length whole_length(double millimetres) {
  return Length(static_cast<std::int32_t>(std::lround(millimetres)));
}

inline Position position_of(Vector3 at) {
  return {whole_length(at.x), whole_length(at.y), whole_length(at.z)};
}

inline double in_metres(Length length) { return length.count / 1000.0; }

/// Twice the area from above. It is above 0 if the three go round as a floor's corners do. Exact.
inline std::int64_t turn_of(Position a, Position b, Position c) {
  const auto less = [](Length first, Length second) {
    return std::int64_t{first.count} - second.count;
  };
  return (less(b.x, a.x) * less(c.z, a.z)) - (less(b.z, a.z) * less(c.x, a.x));
}

}  // namespace riposte::maps
