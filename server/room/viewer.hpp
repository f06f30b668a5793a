// What one player sees, and the parts of an update that tell it so.
#pragma once

#include <vector>

#include "riposte/v1/session.pb.h"
#include "room/frame.hpp"

namespace riposte {

class Viewer {
 public:
  /// Takes in a frame. What it returns lasts until the next viewer looks.
  const Sight& look(const Frame& frame, EntityId self);
  /// Appends the events that the player is to hear of, as fields of an update, and to `kept` those
  /// that it must not miss. Returns how many hits it left out.
  std::uint32_t append_events(const Frame& frame, EntityId self, std::string& out,
                              std::string& kept) const;
  /// The changes between its last two looks. What is already encoded goes to `fields`.
  void encode(const Frame& frame, const Sight& sight, EntityId self, v1::Update& update,
              std::string& fields);

  /// As of the last look.
  [[nodiscard]] bool sees(EntityId id) const;
  [[nodiscard]] bool has_looked() const { return !view_.empty(); }

 private:
  void encode_hazards(const Sight& sight, v1::Snapshot& snapshot);
  void encode_properties(const Frame& frame, EntityId self, v1::Snapshot& snapshot);

  Tick tick_;
  std::vector<EntityView> view_;
  std::vector<EntityView> baseline_;
  std::vector<std::pair<HazardId, Pose>> hazards_;
  std::vector<std::pair<EntityId, std::uint64_t>> properties_;  ///< The versions that it was sent.
  std::uint64_t walls_version_ = 0;
  Kit kit_;
};

}  // namespace riposte
