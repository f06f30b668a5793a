// Places, shapes and ids, to and from their messages.
#pragma once

#include <cstdint>
#include <type_traits>

#include "riposte/game.hpp"
#include "riposte/v1/game.pb.h"
#include "riposte/v1/geometry.pb.h"
#include "wire/writer.hpp"

namespace riposte::wire {

template <class Id>
constexpr auto number(Id id) {
  return static_cast<std::underlying_type_t<Id>>(id);
}

inline std::uint64_t number(Tick tick) { return static_cast<std::uint64_t>(tick.count); }
inline Tick tick_of(std::uint64_t number) { return Tick(static_cast<std::int64_t>(number)); }

void encode(Position position, v1::Position& out);
void encode(GroundPoint point, v1::GroundPoint& out);
void encode(Moment moment, v1::Moment& out);
void encode(Pose pose, v1::Pose& out);
void encode(const Area& area, v1::Area& out);
void encode(const Body& body, v1::Body& out);
void encode(const Wall& wall, v1::Wall& out);
/// As that field of the message that is being written.
void append_position(Writer& out, int field, Position position);

Position decode(const v1::Position& position);
inline GroundPoint decode(const v1::GroundPoint& point) {
  return {Length(point.x()), Length(point.z())};
}
inline Moment decode(const v1::Moment& moment) {
  return {tick_of(moment.tick()), static_cast<std::uint8_t>(moment.fraction())};
}
Pose decode(const v1::Pose& pose);
Area decode(const v1::Area& area);
Body decode(const v1::Body& body);
Wall decode(const v1::Wall& message);

}  // namespace riposte::wire
