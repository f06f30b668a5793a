#include "tools/map/borders.hpp"

#include <algorithm>

#include "tools/map/face_index.hpp"
#include "tools/map/floors.hpp"
#include "tools/map/voxels.hpp"

namespace riposte::maps {
namespace {

constexpr double shortest_piece = 250;
constexpr double longest_edge = 4000;
constexpr double most_border_pieces = 2e6;
/// Neighbouring pieces whose heights differ by less are one edge.
constexpr Length same_height{60};
/// A window that is lower is a wall.
constexpr double lowest_window = 1900;
constexpr double link_spacing = 2000;
constexpr double deepest_link = 5000;
/// How far a link's ends are from the borders.
constexpr double link_margin = 500;

/// A short stretch of a floor's side.
struct BorderPiece {
  Vector3 from;
  Vector3 to;
  Vector3 outward;  ///< Level, and of length 1.

  [[nodiscard]] Vector3 middle() const { return (from + to) * 0.5; }
};

/// Heights above a piece that stop a walker.
struct BlockedBand {
  Length low;
  Length high;
};

/// The way from a border to the floor beyond it.
struct BorderCrossing {
  Opening opening;
  Vector3 landing;
};

/// The points of a floor's surface along one of its sides, in order and with both ends.
std::vector<Vector3> profile_of(const Floor& floor, FloorSide side,
                                std::span<const Position> points) {
  const Vector3 start = vector_of(points[side.first]);
  const Vector3 end = vector_of(points[side.second]);
  const Vector3 way = (end - start).flat();
  std::map<double, Vector3> along{{0, start}, {way.dot(way), end}};
  for (const MapFace& face : floor.surface) {
    for (const Vector3 corner : corners_of(face, points)) {
      const double reach = way.dot(corner - start);
      if (reach > 0 && reach < way.dot(way) &&
          std::abs(way.cross(corner - start).y) <= 2 * way.length())
        along.try_emplace(reach, corner);
    }
  }
  std::vector<Vector3> profile;
  profile.reserve(along.size());
  for (const auto& [reach, point] : along) profile.push_back(point);
  return profile;
}

class BorderSurvey {
 public:
  /// With no voxels, every border is closed.
  BorderSurvey(const Voxels* voxels, MapData& map) : voxels_(voxels), map_(&map) {}

  void add_edges() {
    const std::map<FloorSide, std::size_t> owners = owners_of(map_->floors);
    double length = 0;
    for (const auto& [side, floor] : owners) {
      if (owners.contains(reversed(side))) continue;
      length +=
          (vector_of(map_->points[side.first]) - vector_of(map_->points[side.second])).length();
    }
    piece_length_ = std::max({shortest_piece, length / most_border_pieces, 2 * cell()});
    for (const Floor& floor : map_->floors) {
      for (std::size_t i = 0; i < floor.corners.size(); ++i) {
        const FloorSide side = side_after(floor.corners, i);
        if (const auto twin = owners.find(reversed(side)); twin == owners.end()) {
          add_along(floor, side, [&](const BorderPiece& piece) { return border_at(piece); });
        } else if (const Length lower = map_->floors[twin->second].headroom;
                   lower < floor.headroom) {
          add_along(floor, side, [&](const BorderPiece& piece) { return lintel_at(piece, lower); });
        }
      }
    }
  }

 private:
  using Bands = std::vector<BlockedBand>;

  [[nodiscard]] double cell() const { return voxels_ != nullptr ? voxels_->cell() : 0; }
  /// The lips of two borders cover a gap of this width between them.
  [[nodiscard]] double reach() const { return 1.8 * map_->lip.count; }

  void add_along(const Floor& floor, FloorSide side, const auto& bands_at) {
    const std::vector<Vector3> profile = profile_of(floor, side, map_->points);
    const Vector3 way = (profile.back() - profile.front()).flat();
    const Vector3 outward = Vector3{way.z, 0, -way.x} * (1 / way.length());
    for (std::size_t i = 1; i < profile.size(); ++i) {
      const Vector3 stretch = profile[i] - profile[i - 1];
      const auto count = static_cast<int>(std::ceil(stretch.flat().length() / piece_length_));
      const auto point = [&](int piece) {
        return profile[i - 1] + (stretch * (static_cast<double>(piece) / count));
      };
      Vector3 start = profile[i - 1];
      Bands bands;
      for (int piece = 0; piece < count; ++piece) {
        Bands next = bands_at(BorderPiece{point(piece), point(piece + 1), outward});
        if (piece > 0 && are_alike(bands, next) &&
            (point(piece + 1) - start).length() <= longest_edge)
          continue;
        add_bands(std::exchange(start, point(piece)), point(piece), bands);
        bands = std::move(next);
      }
      add_bands(start, profile[i], bands);
    }
  }

  static bool are_alike(const Bands& first, const Bands& second) {
    return std::ranges::equal(first, second, [](BlockedBand a, BlockedBand b) {
      return std::max({a.low - b.low, b.low - a.low, a.high - b.high, b.high - a.high}) <
             same_height;
    });
  }

  void add_bands(Vector3 from, Vector3 to, const Bands& bands) {
    for (const auto [low, high] : bands)
      map_->edges.push_back(
          {points_.add(position_of(from)), points_.add(position_of(to)), low, high});
  }

  /// How far above a piece the next floor is, past `least`, over it or up to `beyond` outside it.
  /// An edge must end there, or it would stop those who walk on that floor.
  [[nodiscard]] Length next_floor(const BorderPiece& piece, double least, double beyond) const {
    double lowest = unbounded_height.count;
    const auto look_up = [&](Vector3 at) {
      if (const auto y = floors_.height_between(at, at.y + least, at.y + lowest))
        lowest = *y - at.y;
    };
    for (const Vector3 at : {piece.from, piece.middle(), piece.to}) look_up(at);
    for (int i = 1; i <= 4 && beyond > 0; ++i)
      look_up(piece.middle() + (piece.outward * (beyond * i / 4)));
    return whole_length(lowest);
  }

  /// It goes outward column by column, through the lowest opening that each has. It starts inside
  /// the floor, since a simplified outline can cut into a wall.
  [[nodiscard]] std::optional<BorderCrossing> crossing_at(const BorderPiece& piece) const {
    const Vector3 foot = piece.middle();
    Opening way{foot.y, HUGE_VAL};
    double unheld = -HUGE_VAL;  // The highest ground past this border's lip.
    for (int i = -3; i * cell() / 2 <= reach(); ++i) {
      const Vector3 at = foot + (piece.outward * (i * cell() / 2));
      const auto opening = voxels_->opening_at(at, way);
      if (!opening) break;
      if (i >= 0 || opening->bottom > foot.y + voxels_->climb())
        way.bottom = std::max(way.bottom, opening->bottom);
      way.top = std::min(way.top, opening->top);
      if (i * cell() / 2 > map_->lip.count + cell()) unheld = std::max(unheld, opening->bottom);
      if (i < 3 || std::isinf(opening->bottom)) continue;
      const double slack = voxels_->climb() / 2;
      const auto floor =
          floors_.height_between(at, opening->bottom + slack, opening->bottom - slack);
      if (!floor) continue;
      // One who dropped to that floor would fall through ground that is no floor.
      if (unheld > *floor + map_->step.count && way.bottom > *floor + voxels_->headroom()) break;
      if (std::abs(*floor - way.bottom) <= 2 * voxels_->cell_height()) way.bottom = *floor;
      return BorderCrossing{way, at.at_height(*floor)};
    }
    return std::nullopt;
  }

  /// The lowest, over the first few cells that way.
  [[nodiscard]] double ceiling_from(Vector3 foot, Vector3 way, int first, int last) const {
    double ceiling = HUGE_VAL;
    for (int i = first; i <= last; ++i) {
      if (const auto opening = voxels_->opening_at(foot + (way * (i * cell())), {foot.y, HUGE_VAL}))
        ceiling = std::min(ceiling, opening->top);
    }
    return ceiling;
  }

  Bands border_at(const BorderPiece& piece) {
    const auto wall = [&] { return Bands{{{}, next_floor(piece, map_->step.count + 400, 0)}}; };
    const auto crossing = voxels_ != nullptr ? crossing_at(piece) : std::nullopt;
    if (!crossing) return wall();
    const Vector3 foot = piece.middle();
    const auto [bottom, top] = crossing->opening;
    const bool is_window = top < ceiling_from(foot, piece.outward, -2, -2) - map_->step.count;
    if (is_window && top - bottom < lowest_window) return wall();
    const Length rise = whole_length(bottom - foot.y);
    Bands bands{{{}, rise > map_->step ? rise : Length{}}};
    if (is_window)
      bands.push_back({whole_length(top - foot.y), next_floor(piece, top - foot.y, reach())});
    if (rise <= map_->step && top - bottom >= lowest_window) add_link(piece, crossing->landing);
    return bands;
  }

  /// Where the floor beyond has less headroom. Under a high ceiling that has no step, none is
  /// needed.
  [[nodiscard]] Bands lintel_at(const BorderPiece& piece, Length headroom) const {
    const Vector3 foot = piece.middle();
    const double ceiling = ceiling_from(foot, piece.outward, 0, 4);
    const double low = std::max<double>(ceiling - foot.y, std::min(headroom, 20_m).count);
    if (std::isinf(ceiling) ||
        (headroom > 4_m && ceiling_from(foot, piece.outward, -4, -4) - ceiling < map_->step.count))
      return {};
    return {{whole_length(low),
             next_floor(piece, std::min<double>(low, headroom.count), map_->lip.count)}};
  }

  void add_link(const BorderPiece& piece, Vector3 landing) {
    const Vector3 foot = piece.middle();
    if (foot.y - landing.y <= map_->step.count || foot.y - landing.y > deepest_link) return;

    const auto from = room_at(foot - (piece.outward * link_margin));
    // A long fall needs a long arc, or it would cut through the ledge.
    const auto to = room_at(landing + (piece.outward * (link_margin + ((foot.y - landing.y) / 5))));
    if (!from || !to || !is_open(piece, *from, *to) || !claim_link_at(foot, piece.outward)) return;
    map_->links.push_back({points_.add(position_of(*from)), points_.add(position_of(*to))});
  }

  /// On a floor near that height, which goes on all round it, under a ceiling that lets one leap.
  [[nodiscard]] std::optional<Vector3> room_at(Vector3 at) const {
    std::optional<double> y;
    for (const Vector3 aside : {Vector3{1, 0, 0}, {-1, 0, 0}, {0, 0, 1}, {0, 0, -1}, {}}) {
      const Vector3 near = at + (aside * (0.8 * link_margin));
      y = floors_.height_between(near, at.y + link_margin, at.y - link_margin);
      if (!y || ceiling_from(near.at_height(*y), {}, 0, 0) < *y + lowest_window)
        return std::nullopt;
    }
    return at.at_height(y.value_or(at.y));
  }

  /// Whether there is room to go out level, and then straight down.
  [[nodiscard]] bool is_open(const BorderPiece& piece, Vector3 from, Vector3 to) const {
    const double knee = std::max(from.y, piece.middle().y) + map_->step.count;
    const auto steps = static_cast<int>((to - from).flat().length() / cell() * 2) + 1;
    std::optional<Opening> opening;
    for (int i = 0; i <= steps; ++i) {
      opening = voxels_->opening_at(from + ((to - from) * (static_cast<double>(i) / steps)),
                                    {knee, knee + voxels_->headroom()});
      if (!opening) return false;
    }
    return opening && opening->bottom <= to.y + map_->step.count;
  }

  /// Fails if one that goes the same way is already near.
  bool claim_link_at(Vector3 at, Vector3 outward) {
    const Position square = position_of(at * (1 / link_spacing));
    for (const int x : {-1, 0, 1}) {
      for (const int z : {-1, 0, 1}) {
        for (const auto& [other, way] : links_[{square.x.count + x, square.z.count + z}]) {
          if ((other - at).length() < link_spacing && way.dot(outward) > 0.5) return false;
        }
      }
    }
    links_[{square.x.count, square.z.count}].emplace_back(at, outward);
    return true;
  }

  const Voxels* voxels_;
  MapData* map_;
  PointSet points_{map_->points};
  std::vector<MapFace> surfaces_ = surfaces_of(map_->floors);
  FaceIndex floors_{map_->points, surfaces_};
  double piece_length_ = shortest_piece;
  std::map<std::pair<int, int>, std::vector<std::pair<Vector3, Vector3>>> links_;
};

}  // namespace

void add_closed_edges(MapData& map) { BorderSurvey(nullptr, map).add_edges(); }

void add_probed_edges(const Voxels& voxels, MapData& map) {
  map.lip = whole_length(std::max(500.0, 3 * voxels.cell()));
  BorderSurvey(&voxels, map).add_edges();
}

}  // namespace riposte::maps
