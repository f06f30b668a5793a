#include "world/checkpoint.hpp"

#include "common/codec.hpp"
#include "world/fields.hpp"

namespace riposte {

RIPOSTE_FIELDS(SavedWorld, state, history, contacts)

namespace {

/// Keeps each number far enough from its type's end that no step can overflow it.
struct InRange {
  bool operator()(Length length) const { return within(length.count, 1'050'000'000); }
  bool operator()(Angle angle) const { return within(angle.count, 1'000'000'000); }
  bool operator()(Tick tick) const { return within(tick.count, std::int64_t{1} << 50U); }
  bool operator()(Health health) const { return Health{} <= health && health <= max_health; }
  bool operator()(std::same_as<double> auto number) const { return std::abs(number) <= 1e30; }

  static bool within(std::int64_t number, std::int64_t most) {
    return -most <= number && number <= most;
  }
};

}  // namespace

bool Checkpoint::operator==(const Checkpoint& other) const {
  return data_->rules->game == other.data_->rules->game && data_->world == other.data_->world;
}

std::string Checkpoint::encode() const { return to_bytes(data_->world); }

tl::expected<Checkpoint, Flaw> Checkpoint::decode(std::string_view bytes,
                                                  std::shared_ptr<const Game> game) {
  if (!game || !check(*game).empty()) return tl::unexpected(Flaw{"game", "must have no flaws"});
  std::optional<SavedWorld> world = from_bytes<SavedWorld>(bytes, InRange{});
  if (!world) return tl::unexpected(Flaw{"bytes", "are damaged, or from a later release"});
  if (!is_sound(*world, *game)) return tl::unexpected(Flaw{"bytes", "are not of this game"});
  auto rules = std::make_shared<const Rules>(std::move(game), world->state.named_walls);
  return Checkpoint(
      std::make_shared<const Data>(Data{std::move(rules), &simd_kernels(), std::move(*world)}));
}

}  // namespace riposte
