#include "support/random_messages.hpp"

#include <algorithm>

#include "wire/geometry.hpp"

namespace riposte::test {
namespace {

using google::protobuf::Message;
using Texts = std::vector<std::string>;

Texts names_in(const auto& list) {
  Texts names;
  for (const auto& named : list) names.push_back(named.name);
  return names;
}

}  // namespace

void RandomMessages::look_at(const World& world) {
  tick_ = world.tick();
  world.list(entities_);
}

void RandomMessages::begin(EntityId subject) {
  const auto found = std::ranges::find(entities_, subject, &EntityView::id);
  subject_ = found == entities_.end() ? EntityView{} : *found;
  extreme_ = chance(extremes_);
}

v1::Item RandomMessages::item() {
  v1::Item item;
  begin(pick(entities_).id);
  const auto& actions = *v1::Item::descriptor()->FindOneofByName("action");
  fill(item, *actions.field(static_cast<int>(draw(static_cast<unsigned>(actions.field_count())))));
  if (!item.has_spawn() && !item.has_set_wall() && !item.has_remove_wall())
    item.set_entity(wire::number(subject_.id));
  return item;
}

v1::Input RandomMessages::input(EntityId own) {
  v1::Input input;
  begin(own);
  fill(input);
  input.set_entity(chance(0.01) ? wire::number(pick(entities_).id) : 0);
  if (input.has_claim() && !extreme_) {
    const Position at = subject_.pose.at;
    const auto nearby = [&](Length part) {
      return part + Length(static_cast<int>(draw(300)) - 150);
    };
    wire::encode(Position{nearby(at.x), at.y, nearby(at.z)}, *input.mutable_claim()->mutable_at());
  }
  return input;
}

void RandomMessages::fill(Message& message) {
  const auto& type = *message.GetDescriptor();
  for (int i = 0; i < type.field_count(); ++i) {
    const Field& field = *type.field(i);
    if (const auto* choice = field.real_containing_oneof()) {
      const int count = choice->field_count();
      if (choice->field(0) == &field && chance(0.8))
        fill(message, *choice->field(static_cast<int>(draw(static_cast<unsigned>(count)))));
    } else if (field.is_repeated()) {
      if (chance(0.7)) fill_list(message, field);
    } else if (chance(field.has_presence() || field.type() == Field::TYPE_BOOL ? 0.4 : 0.95)) {
      fill(message, field);
    }
  }
}

void RandomMessages::fill_list(Message& message, const Field& field) {
  const auto& access = *message.GetReflection();
  const bool is_position = field.cpp_type() == Field::CPPTYPE_DOUBLE;
  for (std::size_t i = 0, size = is_position ? 3 : 1 + draw(3); i < size; ++i) {
    if (is_position) {
      access.AddDouble(&message, &field, i == 1 && !extreme_ ? 0 : real_for(field));
    } else if (field.cpp_type() == Field::CPPTYPE_MESSAGE) {
      fill(*access.AddMessage(&message, &field));
    } else {
      access.AddUInt64(&message, &field, unsigned_for(field));
    }
  }
}

void RandomMessages::fill(Message& message, const Field& field) {
  const auto& access = *message.GetReflection();
  switch (field.cpp_type()) {
    case Field::CPPTYPE_MESSAGE: fill(*access.MutableMessage(&message, &field)); break;
    case Field::CPPTYPE_STRING: access.SetString(&message, &field, text_for(field)); break;
    case Field::CPPTYPE_DOUBLE: access.SetDouble(&message, &field, real_for(field)); break;
    case Field::CPPTYPE_BOOL: access.SetBool(&message, &field, chance(0.7)); break;
    case Field::CPPTYPE_INT64: access.SetInt64(&message, &field, signed_for(field)); break;
    case Field::CPPTYPE_UINT64: access.SetUInt64(&message, &field, unsigned_for(field)); break;
    case Field::CPPTYPE_INT32:
      access.SetInt32(&message, &field,
                      static_cast<int>(std::clamp<long>(signed_for(field), INT32_MIN, INT32_MAX)));
      break;
    case Field::CPPTYPE_UINT32:
      access.SetUInt32(&message, &field, static_cast<std::uint32_t>(unsigned_for(field)));
      break;
    default: throw std::logic_error("nothing can fill " + field.full_name());
  }
}

SkillId RandomMessages::known_skill() {
  return chance(0.8) ? pick(game_[subject_.archetype].skills).skill
                     : static_cast<SkillId>(draw(game_.skills.size()));
}

std::string RandomMessages::text_for(const Field& field) {
  const std::string& name = field.name();
  if (name == "archetype") return pick(names_in(game_.archetypes));
  if (name == "attribute" || name == "key") return pick(names_in(game_.attributes));
  if (name == "collider") return pick(names_in(game_[subject_.archetype].colliders));
  if (name == "resource") return pick(game_.resources);
  if (name == "skill") return game_[known_skill()].name;
  if (name == "status") return pick(names_in(game_.statuses));
  if (name == "team") return chance(0.5) ? pick(game_.teams) : "";
  if (name == "type") return pick(names_in(game_.damage_types));
  if (name == "to") return pick(Texts{"table", "elsewhere"});
  if (name == "stance") return pick(Texts{"", "friendly", "neutral", "hostile"});
  if (name == "group" && field.containing_type() == v1::Item::SetRelation::descriptor()) return "";
  if (name == "audience") return pick(Texts{"", "owner", "team", "everyone"});
  if (name == "duration" || name == "left" || name == "lasts")
    return pick(extreme_ ? Texts{"1ms", "525600min"} : Texts{"0s", "300ms", "2s"});
  return pick(Texts{"a", "b", "騎士"});
}

std::uint64_t RandomMessages::unsigned_for(const Field& field) {
  const std::string& name = field.name();
  if (extreme_ && chance(0.3))
    return pick(std::array<std::uint64_t, 3>{1U << 31U, INT64_MAX, ~0ULL});
  if (name == "skill") return wire::number(known_skill());
  if (name == "tick" || name == "acknowledged")
    return wire::number(std::max(tick_ - Tick(static_cast<int>(draw(8))), Tick{}));
  if (name == "fraction") return draw(256);
  return name == "cast" ? 0 : wire::number(pick(entities_).id);
}

std::int64_t RandomMessages::signed_for(const Field& field) {
  const std::string& name = field.name();
  if (extreme_ && chance(0.5)) {
    return pick(std::array<std::int64_t, 7>{1000, 1'000'000'000, -1'000'000'000, INT32_MIN,
                                            1'000'000'000'000'000, INT64_MAX, INT64_MIN});
  }
  if (name == "y") return 0;
  if (name == "rank") return static_cast<std::int64_t>(draw(4));
  if (name == "amount" || name == "health") return static_cast<std::int64_t>(draw(200));
  const std::size_t most = name == "x" || name == "z" ? 6000 : 36'000;
  return static_cast<std::int64_t>(draw(2 * most)) - static_cast<std::int64_t>(most);
}

double RandomMessages::real_for(const Field& field) {
  if (extreme_ && chance(0.5)) {
    const double size = pick(std::array{0.0, 1e-300, 1e3, 1e4, 999'999.0, 1e6, 1e12, 1e15, 1e300});
    return chance(0.7) ? size : -size;
  }
  const double share = static_cast<double>(draw(1000)) / 1000;
  if (field.name() == "yaw") return share * 360;
  if (field.name() == "value" || field.name() == "amount") return share * 20;
  return field.is_repeated() || field.name().size() == 1 ? (share * 12) - 6 : share;
}

}  // namespace riposte::test
