// Hits that have been found but not yet applied. Each is small, and points at a cause that it can
// share with the other victims of its strike.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/prefetch.hpp"
#include "base/simd_buffer.hpp"
#include "geometry/plane.hpp"
#include "state/cast_state.hpp"
#include "state/collider_handle.hpp"

namespace riposte {

enum class HitKind : std::uint8_t {
  close,    ///< A parry staggers its caster.
  distant,  ///< From a projectile, or from an area that waited.
  pulse,    ///< From a status, a command or a script.
  recoil,   ///< Back on a caster, from one of its own hits.
};

struct HitCause {
  Source source;
  std::span<const Effect> effects;
  HitKind kind{};
  bool guardable = false;
  bool periodic = false;           ///< One of a series, whose rounding must not add up.
  Position from;                   ///< What a victim guards against, and is pushed from.
  std::optional<Position> center;  ///< To which it pulls, if not to its caster.
  std::optional<StatusId> status;  ///< Whose pulse it is.
  std::int32_t lag = 0;            ///< By which it saw its victims, in 256ths of a tick.
  std::int32_t ordinal = 0;        ///< Among a projectile's victims, from 1. Nothing else has one.
  float flown = 0;                 ///< The millimetres that a projectile has come.
  std::optional<Position> impact;  ///< Of a ray, which has a cause for each victim.

  [[nodiscard]] bool strikes() const { return kind == HitKind::close || kind == HitKind::distant; }
  [[nodiscard]] double distance_to(Position victim) const {
    return ordinal > 0 ? flown : length(offset(from, victim));
  }
};

struct PendingHit {
  ColliderHandle hurtbox;
  std::uint32_t cause = 0;  ///< Its index.
  double scale = 1;         ///< Of damage and healing.

  [[nodiscard]] Slot victim() const { return hurtbox.slot(); }
};
static_assert(sizeof(PendingHit) == 16);

/// Where the order of hits matters, it goes by cause and then by slot. So hits that were found in
/// some other order, such as nearest first, share a cause only while their slots rise.
struct PendingHits {
  void add(const HitCause& cause, ColliderHandle hurtbox, double scale = 1) {
    causes.push_back(cause);
    add_to_last_cause(hurtbox, scale);
  }
  /// A cause has at most one hit on each victim.
  void add_to_last_cause(ColliderHandle hurtbox, double scale) {
    prefetch_beyond(all.end());
    all.push_back({hurtbox, static_cast<std::uint32_t>(causes.size() - 1), scale});
  }
  void clear() {
    causes.clear();
    has_rays = false;
    all.clear();
  }

  [[nodiscard]] std::size_t size() const { return all.size(); }
  /// Those added since it had that size.
  [[nodiscard]] std::span<const PendingHit> since(std::size_t first) const {
    return std::span(all).subspan(first);
  }

  std::vector<HitCause> causes;
  SimdBuffer<PendingHit> all;
  bool has_rays = false;
};

}  // namespace riposte
