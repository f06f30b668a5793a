// A game's room, with the batches that wait for its next tick.
#pragma once

#include "control/desk.hpp"

namespace riposte {

class GameDesk final : public Desk {
 public:
  /// A stepped room ticks once for each batch, and at no other time.
  GameDesk(std::string name, World world, const Limits& limits, bool stepped, Recording recording,
           Instant now);

  void take(const ErrandPtr& errand, Instant now) override;
  [[nodiscard]] int beats_a_second() const override { return room_.world().game().tick_rate; }
  void beat(Instant now) override;
  void end(const Closure& closure, Instant now) override;
  [[nodiscard]] Room* room() override { return &room_; }
  [[nodiscard]] Chronicle& chronicle() override { return room_.chronicle(); }
  [[nodiscard]] Vitals vitals() override;

 private:
  /// An item whose command is in the coming step.
  struct Ordered {
    std::size_t command = 0;
    std::uint64_t cast = 0;  ///< The last sequence that had been given out by then.
    EntityId caster{};       ///< If it is a cast.
    Errand* errand = nullptr;
    int item = 0;

    [[nodiscard]] v1::ItemAnswer& answer() const {
      return *errand->response.mutable_batch()->mutable_items(item);
    }
    void refuse(Refusal reason) const;
  };

  void answer(const ErrandPtr& errand, Instant now);
  void answer_behind(Instant now);
  void take_batch(const ErrandPtr& errand, Instant now);
  void apply_waiting(Instant now);
  void order(Errand& errand);
  void read_answers(const Events& events);
  void fail_waiting(const Problem& problem);

  Room room_;
  bool stepped_;
  Instant last_step_;
  std::uint64_t last_cast_;
  std::vector<ErrandPtr> waiting_;
  std::vector<ErrandPtr> behind_;  ///< Other requests, which must not overtake those batches.
  std::vector<Ordered> ordered_;
};

}  // namespace riposte
