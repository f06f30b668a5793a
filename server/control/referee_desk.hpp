// A referee's room. It answers each batch as it comes, and its beats only tend its journal.
#pragma once

#include "control/desk.hpp"

namespace riposte {

class RefereeDesk final : public Desk {
 public:
  RefereeDesk(std::string name, referee::Referee referee, Recording recording, Instant now);

  void take(const ErrandPtr& errand, Instant now) override;
  /// Its beats only end a gap in its journal.
  [[nodiscard]] int beats_a_second() const override { return 4; }
  void beat(Instant now) override { chronicle_.write_notes(now); }
  void end(const Closure& closure, Instant now) override;
  [[nodiscard]] Room* room() override { return nullptr; }
  [[nodiscard]] Chronicle& chronicle() override { return chronicle_; }
  [[nodiscard]] Vitals vitals() override;

 private:
  void take_batch(Errand& errand, Instant now);
  std::optional<Problem> begin(const v1::Batch& batch);
  std::optional<Problem> carry_out(const v1::Item& item, v1::ItemAnswer& answer);

  referee::Referee referee_;
  Chronicle chronicle_;
  std::vector<referee::Call> calls_;
};

}  // namespace riposte
