// Fills a backend's items and a player's inputs at random. It goes by their descriptors, so a new
// action or field is tried too, once any text field that it has is known to `text_for`.
#pragma once

#include <random>
#include <string>
#include <vector>

#include <google/protobuf/message.h>

#include "riposte/v1/batch.pb.h"
#include "riposte/v1/session.pb.h"
#include "riposte/world.hpp"

namespace riposte::test {

class RandomMessages {
 public:
  /// Borrows the game, whose names it uses. `extremes` is the share of messages whose numbers come
  /// from the far ends of what their fields take, and from beyond.
  RandomMessages(const Game& game, std::uint64_t seed, double extremes)
      : game_(game), random_(seed), extremes_(extremes) {}

  /// Later messages are mostly about what this world holds now.
  void look_at(const World& world);
  v1::Item item();
  /// It has no sequence.
  v1::Input input(EntityId own);

  std::size_t draw(std::size_t below) { return random_() % below; }
  bool chance(double share) { return static_cast<double>(draw(1'000'000)) < share * 1e6; }

 private:
  using Field = google::protobuf::FieldDescriptor;

  template <class List>
  auto pick(const List& list) {
    return std::empty(list) ? typename List::value_type{} : std::data(list)[draw(std::size(list))];
  }

  void begin(EntityId subject);
  void fill(google::protobuf::Message& message);
  void fill(google::protobuf::Message& message, const Field& field);
  void fill_list(google::protobuf::Message& message, const Field& field);
  std::string text_for(const Field& field);
  std::uint64_t unsigned_for(const Field& field);
  std::int64_t signed_for(const Field& field);
  double real_for(const Field& field);
  SkillId known_skill();

  const Game& game_;
  std::mt19937_64 random_;
  double extremes_;
  Tick tick_;
  std::vector<EntityView> entities_;
  EntityView subject_;    ///< Of the message that is being filled.
  bool extreme_ = false;  ///< That message is.
};

}  // namespace riposte::test
