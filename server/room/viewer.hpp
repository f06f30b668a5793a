// What one client sees, and the update that tells it so.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "riposte/v1/snapshot.pb.h"
#include "room/frame.hpp"

namespace riposte {

class Viewer {
 public:
  /// Appends one framed update. `refusals` are for this client alone.
  void update(const Frame& frame, EntityId self, std::uint64_t last_input, bool predicts,
              std::span<const CommandRefused> refusals, std::string& out);

  /// Of the last update.
  [[nodiscard]] Tick tick() const { return tick_; }
  /// As of the last update.
  [[nodiscard]] bool sees(EntityId id) const;

 private:
  void look(const Frame& frame, const Sight& sight);
  void encode_hazards(const Sight& sight, v1::Snapshot& snapshot);
  /// Returns how many hits it left out.
  std::uint32_t append_events(const Frame& frame, EntityId self, std::string& out) const;

  Tick tick_;
  std::vector<EntityView> view_;
  std::vector<EntityView> baseline_;
  std::vector<std::pair<HazardId, Pose>> hazards_;
  Kit kit_;
};

}  // namespace riposte
