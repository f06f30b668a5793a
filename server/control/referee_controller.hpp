// A referee's room. It answers each batch as it comes, and its ticks only tend its journal.
#pragma once

#include "control/room_controller.hpp"

namespace riposte {

class RefereeController final : public RoomController {
 public:
  RefereeController(std::string name, referee::Referee referee, Recording recording, Instant now,
                    const Limits& limits = {});

  void take(const ControlRequestPtr& pending, Instant now) override;
  /// Its ticks only end a gap in its journal.
  [[nodiscard]] int tick_rate() const override { return 4; }
  void run_tick(Instant now) override { room_log_.write_notes(now); }
  void end(const RoomEnd& closure, Instant now) override;
  [[nodiscard]] Room* room() override { return nullptr; }
  [[nodiscard]] RoomLog& room_log() override { return room_log_; }
  [[nodiscard]] RoomStats stats() override;

 private:
  void take_batch(ControlRequest& pending, Instant now);
  std::optional<Problem> begin(const v1::Batch& batch);
  /// Says why this batch may ask no more questions, if so.
  [[nodiscard]] std::optional<std::string> spent_budget() const;
  std::optional<Problem> carry_out(const v1::Item& item, v1::ItemAnswer& answer);

  referee::Referee referee_;
  RoomLog room_log_;
  std::vector<referee::Call> calls_;
  std::size_t max_targets_;
  std::size_t targets_ = 0;       ///< In this batch's rulings so far.
  std::size_t tried_before_ = 0;  ///< By the referee, before this batch.
};

}  // namespace riposte
