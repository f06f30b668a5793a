// A tick's events, each encoded once, and filed under the entities that it is about.
#pragma once

#include <array>
#include <span>
#include <string_view>
#include <vector>

#include "riposte/publication.hpp"
#include "wire/writer.hpp"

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
  /// Places in the order of the tick's events.
  using List = std::span<const std::uint32_t>;
  /// This many places can be read from the start of any list, however short it is.
  static constexpr std::size_t readable = 4;

  /// Borrows the events until the next call.
  void fill(const Events& events, const Publication& entities);

  /// Those that are about that entity, for the audiences up to `last`. Each audience's lie in the
  /// order of their events.
  [[nodiscard]] List about(Slot slot, Audience last) const {
    const auto& bounds = lists_[slot].bounds;
    return {&filed_[bounds[0]], &filed_[bounds[static_cast<std::size_t>(last) + 1]]};
  }
  [[nodiscard]] std::size_t size() const { return encoded_.size(); }
  const EncodedEvent& operator[](std::uint32_t place) const { return encoded_[place]; }
  [[nodiscard]] List for_onlookers() const { return for_onlookers_; }
  /// The events that are about no entity, as fields of an update.
  [[nodiscard]] std::string_view for_everyone() const { return for_everyone_.bytes(); }
  /// Of those slots, the ones that any event is about. It lasts until this thread's next call.
  [[nodiscard]] std::span<const Slot> with_any(std::span<const Slot> slots) const;
  [[nodiscard]] std::uint32_t hits_on(Slot slot) const { return lists_[slot].hits; }
  /// As a field of an update.
  [[nodiscard]] std::string_view bytes_of(const EncodedEvent& encoded) const {
    return {bytes_.bytes().data() + encoded.begin, encoded.size};
  }

 private:
  struct Lists {
    std::array<std::uint32_t, 4> bounds{};  ///< Of each audience's, in `filed_`.
    std::uint32_t hits = 0;
  };

  void file_all(const Publication& entities);

  std::vector<EncodedEvent> encoded_;
  std::vector<std::uint32_t> filed_;  ///< By entity, and then by audience.
  std::vector<std::uint32_t> for_onlookers_;
  std::vector<Lists> lists_;       ///< By slot.
  std::vector<std::uint8_t> any_;  ///< By slot, 1 if an event is about it.
  wire::Writer bytes_;
  wire::Writer for_everyone_;
};

/// Without what is no business of other players.
CastStarted abridged(CastStarted started);

}  // namespace riposte
