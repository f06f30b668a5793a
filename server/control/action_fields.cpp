#include "control/action_fields.hpp"

#include <google/protobuf/reflection.h>

namespace riposte {

bool ActionField::given() const {
  const google::protobuf::Reflection& fields = *message.GetReflection();
  return descriptor.is_repeated() ? fields.FieldSize(message, &descriptor) > 0
                                  : fields.HasField(message, &descriptor);
}

TeamId ActionFields::team_named(const std::string& name) {
  return name.empty() ? TeamId::none
                      : TeamId{reader_.named<std::uint32_t>("team", name, game_.teams) + 1};
}

std::uint32_t ActionFields::collider_named(const std::string& name) {
  return reader_.named<std::uint32_t>("collider", name, game_[subject_.archetype].colliders);
}

void ActionFields::read(ActionField field, bool& out) {
  out = field.message.GetReflection()->GetBool(field.message, &field.descriptor);
}

/// It keeps the command's own default if the field is absent.
void ActionFields::read(ActionField field, int& out) {
  if (field.given())
    out = field.message.GetReflection()->GetInt32(field.message, &field.descriptor);
}

void ActionFields::read(ActionField field, double& out) {
  out = reader_.number(field.name(),
                       field.message.GetReflection()->GetDouble(field.message, &field.descriptor),
                       max_amount);
}

void ActionFields::read(ActionField field, Health& out) {
  out = Health(field.message.GetReflection()->GetInt64(field.message, &field.descriptor));
  if (out < Health{} || static_cast<double>(out.count) > max_amount)
    reader_.fail(field.name(), "must be 0 to 10^15");
}

void ActionFields::read(ActionField field, Duration& out) {
  out = reader_.required(field.name(), reader_.duration(field.name(), field.text()));
}

void ActionFields::read(ActionField field, Position& out) {
  const auto list =
      field.message.GetReflection()->GetRepeatedFieldRef<double>(field.message, &field.descriptor);
  RequestReader::Doubles numbers;
  for (int i = 0; i < list.size(); ++i) numbers.Add(list.Get(i));
  out = reader_.required(field.name(), reader_.position(field.name(), numbers));
}

void ActionFields::read(ActionField field, std::vector<GroundPoint>& out) {
  for (const v1::Spot& spot : field.message.GetReflection()->GetRepeatedFieldRef<v1::Spot>(
           field.message, &field.descriptor))
    out.push_back({reader_.length(field.name(), spot.x()), reader_.length(field.name(), spot.z())});
}

void ActionFields::read(ActionField field, std::vector<Position>& out) {
  for (const auto& waypoint :
       field.message.GetReflection()->GetRepeatedFieldRef<v1::Item::AttackMove::Waypoint>(
           field.message, &field.descriptor))
    out.push_back(reader_.required(field.name(), reader_.position(field.name(), waypoint.at())));
}

/// A target that has gone is the world's to refuse, since that is part of play.
void ActionFields::read(ActionField field, EntityId& out) {
  out = EntityId{field.message.GetReflection()->GetUInt64(field.message, &field.descriptor)};
  if (field.name() == "source" && out != EntityId::none && world_.attributes_of(out).empty())
    reader_.fail("source", "is not in the room", "unknown_entity");
}

}  // namespace riposte
