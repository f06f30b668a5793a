#include "wire/geometry.hpp"

#include "base/match.hpp"

namespace riposte::wire {
namespace {

void encode_shape(const AreaShape& shape, v1::Area& out) {
  match(
      shape,
      [&](const Circle& circle) {
        out.mutable_circle()->set_radius(circle.radius.count);
        out.mutable_circle()->set_inner_radius(circle.inner_radius.count);
      },
      [&](const Sector& sector) {
        out.mutable_sector()->set_radius(sector.radius.count);
        out.mutable_sector()->set_angle(sector.angle.count);
        out.mutable_sector()->set_inner_radius(sector.inner_radius.count);
      },
      [&](const Triangle& triangle) {
        out.mutable_triangle()->set_side(triangle.side.count);
        out.mutable_triangle()->set_angle(triangle.angle.count);
      },
      [&](const Rect& rect) {
        out.mutable_rect()->set_length(rect.length.count);
        out.mutable_rect()->set_width(rect.width.count);
      },
      [&](const Capsule& capsule) {
        out.mutable_capsule()->set_length(capsule.length.count);
        out.mutable_capsule()->set_radius(capsule.radius.count);
      },
      [&](const Polygon& polygon) {
        for (const Corner corner : polygon.points) {
          v1::Area::Corner& point = *out.mutable_polygon()->add_points();
          point.set_right(corner.right.count);
          point.set_forward(corner.forward.count);
        }
      },
      [&](const Ray& ray) {
        out.mutable_ray()->set_length(ray.length.count);
        out.mutable_ray()->set_radius(ray.radius.count);
      },
      [&](const Sphere& sphere) { out.mutable_sphere()->set_radius(sphere.radius.count); });
}

AreaShape decode_shape(const v1::Area& area) {
  switch (area.shape_case()) {
    case v1::Area::kCircle:
      return Circle{Length(area.circle().radius()), Length(area.circle().inner_radius())};
    case v1::Area::kSector:
      return Sector{Length(area.sector().radius()), Angle(area.sector().angle()),
                    Length(area.sector().inner_radius())};
    case v1::Area::kTriangle:
      return Triangle{Length(area.triangle().side()), Angle(area.triangle().angle())};
    case v1::Area::kRect: return Rect{Length(area.rect().length()), Length(area.rect().width())};
    case v1::Area::kCapsule:
      return Capsule{Length(area.capsule().length()), Length(area.capsule().radius())};
    case v1::Area::kRay: return Ray{Length(area.ray().length()), Length(area.ray().radius())};
    case v1::Area::kSphere: return Sphere{Length(area.sphere().radius())};
    case v1::Area::kPolygon:
    case v1::Area::SHAPE_NOT_SET: break;  // A polygon of no points, which `check` refuses.
  }
  Polygon polygon;
  for (const v1::Area::Corner& point : area.polygon().points()) {
    polygon.points.push_back({Length(point.right()), Length(point.forward())});
  }
  return polygon;
}

}  // namespace

void encode(Position position, v1::Position& out) {
  out.set_x(position.x.count);
  out.set_y(position.y.count);
  out.set_z(position.z.count);
}

void append_position(Writer& out, int field, Position position) {
  out.put_nested(field, [&] {
    out.put(v1::Position::kXFieldNumber, zigzag(position.x.count));
    out.put(v1::Position::kYFieldNumber, zigzag(position.y.count));
    out.put(v1::Position::kZFieldNumber, zigzag(position.z.count));
  });
}

void encode(GroundPoint point, v1::GroundPoint& out) {
  out.set_x(point.x.count);
  out.set_z(point.z.count);
}

void encode(Moment moment, v1::Moment& out) {
  out.set_tick(number(moment.tick));
  out.set_fraction(moment.fraction);
}

void encode(Pose pose, v1::Pose& out) {
  encode(pose.at, *out.mutable_at());
  out.set_yaw(pose.yaw.count);
}

void encode(const Area& area, v1::Area& out) {
  encode_shape(area.shape, out);
  encode(Pose{area.at, area.yaw}, *out.mutable_pose());
  if (area.height) {
    out.mutable_height()->set_low(area.height->low.count);
    out.mutable_height()->set_high(area.height->high.count);
  }
  out.set_pitch(area.pitch.count);
  out.set_center_only(area.test == HitTest::center);
}

void encode(const Body& body, v1::Body& out) {
  match(
      body.shape, [](Point) {},
      [&](Cylinder cylinder) {
        out.mutable_cylinder()->set_radius(cylinder.radius.count);
        out.mutable_cylinder()->set_height(cylinder.height.count);
      },
      [&](Box box) {
        out.mutable_box()->set_x(box.x.count);
        out.mutable_box()->set_y(box.y.count);
        out.mutable_box()->set_z(box.z.count);
      },
      [&](CapsuleBody capsule) {
        out.mutable_capsule()->set_radius(capsule.radius.count);
        encode(capsule.to, *out.mutable_capsule()->mutable_to());
      });
  encode(Pose{body.at, body.yaw}, *out.mutable_pose());
}

Position decode(const v1::Position& position) {
  return {Length(position.x()), Length(position.y()), Length(position.z())};
}

Pose decode(const v1::Pose& pose) { return {decode(pose.at()), Angle(pose.yaw())}; }

Area decode(const v1::Area& area) {
  const auto [at, yaw] = decode(area.pose());
  const HeightBand band{Length(area.height().low()), Length(area.height().high())};
  return {decode_shape(area),
          at,
          yaw,
          area.has_height() ? std::optional(band) : std::nullopt,
          Angle(area.pitch()),
          area.center_only() ? HitTest::center : HitTest::any};
}

Body decode(const v1::Body& body) {
  const auto [at, yaw] = decode(body.pose());
  BodyShape shape;
  if (body.has_cylinder()) {
    shape = Cylinder{Length(body.cylinder().radius()), Length(body.cylinder().height())};
  } else if (body.has_box()) {
    shape = Box{Length(body.box().x()), Length(body.box().y()), Length(body.box().z())};
  } else if (body.has_capsule()) {
    shape = CapsuleBody{Length(body.capsule().radius()), decode(body.capsule().to())};
  }
  return {shape, at, yaw};
}

void encode(const Wall& wall, v1::Wall& out) {
  for (const GroundPoint point : wall.points) encode(point, *out.add_points());
  out.set_thickness(wall.thickness.count);
  out.set_base(wall.base.count);
  out.set_top(wall.top.count);
  out.set_name(wall.name);
}

Wall decode(const v1::Wall& message) {
  Wall wall{{},
            Length(message.thickness()),
            Length(message.base()),
            Length(message.top()),
            message.name()};
  for (const v1::GroundPoint& point : message.points()) wall.points.push_back(decode(point));
  return wall;
}

}  // namespace riposte::wire
