#include "predictor.hpp"

#include <algorithm>

namespace riposte::client {
namespace {

/// A server that takes none of these has long since been given up for lost.
constexpr std::size_t max_pending = 2048;

}  // namespace

void Predictor::add(std::uint64_t sequence, const Input& input) {
  if (pending_.size() == max_pending) pending_.pop_front();
  pending_.push_back({sequence, input, gait_.held > Tick{}});
  play(input);
}

void Predictor::reconcile(const EntityView& self, const Gait& gait, std::uint64_t last_input) {
  while (!pending_.empty() && pending_.front().sequence <= last_input) pending_.pop_front();
  archetype_ = self.archetype;
  const bool moved = gait.displaced != gait_.displaced;
  if (moved) before_ = self.pose;
  if (claims()) {
    // Its own word stands unless the server has moved it. It stands still for as long as the server
    // says, however late it hears, since it earns no distance meanwhile.
    if (moved) pose_ = self.pose;
    const Tick served(std::ranges::count(pending_, true, &Pending::stood));
    const Tick held =
        moved ? gait.held
              : std::clamp(gait_.held, gait.held - served, gait.held + Tick(game_->tick_rate / 4));
    const Gait& vertical = moved ? gait : gait_;
    gait_ = {gait.speed,     gait_.remainder_x, gait_.remainder_z, held,
             gait.displaced, vertical.rise,     vertical.leap};
    return;
  }
  pose_ = self.pose;
  gait_ = gait;
  for (const Pending& pending : pending_) play(pending.input);
}

void Predictor::play(const Input& input) {
  before_ = pose_;
  if (gait_.held > Tick{}) {
    gait_.held -= Tick{1};
    move({});
    return;
  }
  if (const auto* claimed = std::get_if<Pose>(&input.walk)) {
    pose_ = *claimed;
  } else {
    const auto* direction = std::get_if<Angle>(&input.walk);
    move({.direction = direction != nullptr ? std::optional(*direction) : std::nullopt,
          .jump = input.jump,
          .dive = input.dive});
  }
  if (input.face) pose_.yaw = normalized(*input.face);
  if (!input.cast || static_cast<std::size_t>(input.cast->skill) >= game_->skills.size()) return;
  if (const SkillInfo& skill = (*game_)[input.cast->skill]; skill.footing == Footing::rooted)
    gait_.held = skill.cast_length - Tick{1};
}

void Predictor::move(const Stride& controls) {
  const ArchetypeInfo& own = (*game_)[archetype_];
  if (own.colliders.empty() || (game_->map_hash && !game_->map)) return;
  pose_.at = ground_->advance(pose_.at, controls, own.colliders.front().body,
                              {own.jump_speed, own.climb_speed, own.fall_speed, own.flies}, gait_);
}

}  // namespace riposte::client
