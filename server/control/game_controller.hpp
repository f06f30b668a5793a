// A game's room, with the batches that wait for its next tick.
#pragma once

#include "control/name_index.hpp"
#include "control/room_controller.hpp"

namespace riposte {

class GameController final : public RoomController {
 public:
  /// A stepped room ticks once for each batch, and at no other time.
  GameController(std::string name, World world, const Limits& limits, bool stepped,
                 Recording recording, Instant now);

  void take(const ControlRequestPtr& pending, Instant now) override;
  [[nodiscard]] int tick_rate() const override { return room_.world().game().tick_rate; }
  void run_tick(Instant now) override;
  void end(const RoomEnd& closure, Instant now) override;
  [[nodiscard]] Room* room() override { return &room_; }
  [[nodiscard]] RoomLog& room_log() override { return room_.room_log(); }
  [[nodiscard]] RoomStats stats() override;

 private:
  /// An item whose command is in the coming step.
  struct QueuedItem {
    std::size_t command = 0;
    std::uint64_t cast = 0;  ///< The last sequence that had been given out by then.
    EntityId caster{};       ///< If it is a cast.
    ControlRequest* pending = nullptr;
    int item = 0;

    [[nodiscard]] v1::ItemAnswer& answer() const {
      return *pending->response.mutable_batch()->mutable_items(item);
    }
    void refuse(Refusal reason) const;
  };

  void answer(const ControlRequestPtr& pending, Instant now);
  std::optional<Problem> reload(ControlRequest& pending, Instant now);
  std::optional<Problem> export_room(ControlRequest& pending, Instant now);
  /// Whether it must refuse a read, as too many answers have yet to be sent.
  bool is_backed_up();
  void answer_behind(Instant now);
  void take_batch(const ControlRequestPtr& pending, Instant now);
  void apply_waiting(Instant now);
  void order(ControlRequest& pending);
  void read_answers(const Events& events);
  void fail_waiting(const Problem& problem);

  Room room_;
  NameIndex names_;
  bool stepped_;
  Instant last_step_;
  std::uint64_t last_cast_;
  std::vector<ControlRequestPtr> waiting_;
  std::vector<ControlRequestPtr>
      behind_;  ///< Other requests, which must not overtake those batches.
  std::vector<QueuedItem> ordered_;
  /// With their sizes. One is gone once it has been sent.
  std::vector<std::pair<std::weak_ptr<const ControlRequest>, std::size_t>> large_answers_;
};

}  // namespace riposte
