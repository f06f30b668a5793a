// A tick's events, each encoded once, and filed under the entities that it is about.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "riposte/publication.hpp"

namespace riposte {

/// Who hears of an event besides the owners of the entities in it.
enum class Audience : std::uint8_t {
  onlookers,          ///< All who see one of its entities.
  onlookers_if_room,  ///< The same, unless their update is crowded.
  nobody,
};

/// An event, and those whom it is about.
struct EncodedEvent {
  enum class Kind : std::uint8_t {
    plain,  ///< It names only its subject.
    cast,   ///< Its bytes lack what only its caster and spectators are told.
    hit,
    death,
    contact,  ///< With another entity.
  };

  /// Whether seeing or owning the second entity is reason enough to hear of it.
  [[nodiscard]] bool for_other() const { return kind == Kind::hit || kind == Kind::death; }

  const Event* event = nullptr;
  Slot subject = no_slot;  ///< None if it has left.
  Slot other = no_slot;    ///< A second entity that it names. The same as `subject` if it has none.
  std::size_t begin = 0;   ///< Of its bytes.
  std::uint32_t size = 0;
  Audience audience{};
  Kind kind{};
};

class EventIndex {
 public:
  using List = std::span<const EncodedEvent* const>;

  /// Borrows the events until the next call.
  void fill(const Events& events, const Publication& entities);

  /// Those that are about that entity, for the audiences up to `last`. Each audience's lie in the
  /// order of their events, which is also that of their addresses.
  [[nodiscard]] List about(Slot slot, Audience last) const {
    const std::uint32_t begin = starts_[place_of(slot, Audience::onlookers)];
    return std::span(filed_).subspan(begin, starts_[place_of(slot, last) + 1] - begin);
  }
  [[nodiscard]] List for_onlookers() const { return for_onlookers_; }
  [[nodiscard]] bool has_any(Slot slot) const { return (any_[slot / 64] >> (slot % 64) & 1U) != 0; }
  [[nodiscard]] std::uint32_t hits_on(Slot slot) const { return hits_on_[slot]; }
  /// As a field of an update.
  [[nodiscard]] std::string_view bytes_of(const EncodedEvent& encoded) const {
    return {bytes_.data() + encoded.begin, encoded.size};
  }

 private:
  static constexpr std::size_t audiences = 3;
  static std::size_t place_of(Slot slot, Audience audience) {
    return (slot * audiences) + static_cast<std::size_t>(audience);
  }

  void file_all(const Publication& entities);

  std::vector<EncodedEvent> encoded_;
  std::vector<const EncodedEvent*> filed_;  ///< By entity, and then by audience.
  std::vector<const EncodedEvent*> for_onlookers_;
  std::vector<std::uint32_t> starts_;
  std::vector<std::uint32_t> hits_on_;
  std::vector<std::uint64_t> any_;  ///< A bit for each slot.
  std::string bytes_;
};

/// Without what is no business of other players.
CastStarted abridged(CastStarted started);

}  // namespace riposte
