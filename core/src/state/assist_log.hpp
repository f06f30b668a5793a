// Who has lately hit whom, for the assists in a death. A hit only appends a word to a log that all
// victims share. Each victim's entries are chained, and are read only when it dies.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "state/columns.hpp"

namespace riposte {

struct Attacker {
  EntityId entity{};
  Tick hit;
  bool operator==(const Attacker&) const = default;
};

/// The log is made of runs, each of which holds hits on one victim in one tick. A run's words are:
///
/// 1. a link, which says how many words back the victim's previous run starts;
/// 2. up to two that hold the high bits that its attackers' ids share, unless those are all 0;
/// 3. one for each hit, with the low bits of the attacker's id.
class AssistLog {
 public:
  /// A hit counts for that many ticks after its own.
  explicit AssistLog(Tick window) : window_(window) {}

  /// Before that tick's hits. It drops what no longer counts.
  void begin_tick(Tick now);
  /// It only grows.
  void resize(std::size_t slots);

  void note(Slot victim, EntityId attacker) {
    const auto id = static_cast<std::uint64_t>(attacker);
    if (run_.victim != victim || run_.high != id >> low_bits) open_run(victim, id >> low_bits);
    append(static_cast<std::uint32_t>(id) & ~link_tag);
  }

  /// Starts to load what noting a hit on that victim reads.
  void prefetch(Slot victim) const { prefetch_line(&heads_[victim]); }

  /// What `begin_tick` moves.
  void list_memory(WorkingSet& set) const { set.add_all(tick_starts_); }

  /// Each one's last hit, if that still counts, in order of id.
  [[nodiscard]] std::vector<Attacker> attackers_of(Slot victim) const;
  /// In place of all that it knew of that victim.
  void set_attackers(Slot victim, std::vector<Attacker> attackers);

 private:
  static constexpr unsigned low_bits = 31;
  static constexpr unsigned payload_bits = 30;  ///< Of a word that has one of these two tags.
  static constexpr std::uint32_t link_tag = 2U << payload_bits;
  static constexpr std::uint32_t high_tag = 3U << payload_bits;
  static constexpr std::uint32_t payload_mask = ~high_tag;

  static constexpr std::uint32_t page_words = 1024;
  using Page = CopyOnWrite<std::array<std::uint32_t, page_words>>;

  /// Pages to use again. A copy of the log has none.
  struct Spares {
    Spares() = default;
    Spares(const Spares& /*other*/) {}
    Spares(Spares&&) noexcept = default;
    Spares& operator=(const Spares&) = delete;
    Spares& operator=(Spares&&) noexcept = default;
    ~Spares() = default;

    std::vector<Page> pages;
  };

  struct OpenRun {
    Slot victim = UINT32_MAX;
    std::uint64_t high = 0;
  };

  void append(std::uint32_t word) {
    if (end_ % page_words == 0) [[unlikely]]
      add_page();
    pages_[place_of(end_)].edit()[end_ % page_words] = word;
    ++end_;
  }
  void open_run(Slot victim, std::uint64_t high);
  void add_page();
  [[nodiscard]] std::size_t place_of(std::uint64_t position) const {
    return (position / page_words) & (pages_.size() - 1);
  }
  [[nodiscard]] std::uint32_t word_at(std::uint64_t position) const {
    return (*pages_[place_of(position)])[position % page_words];
  }

  Tick window_;
  Tick now_;
  // A word keeps its position for ever. They start after 0, which stands for none.
  std::uint64_t end_ = page_words;
  std::vector<std::uint64_t> tick_starts_{end_};  ///< For each tick that is kept, oldest first.
  std::uint64_t first_page_ = end_;               ///< The position at which it starts.
  std::vector<Page> pages_;                       ///< A ring whose size is a power of two.
  Spares spares_;
  OpenRun run_;
  SlotColumn<std::uint64_t> heads_;             ///< Where each victim's latest run starts.
  ComponentPool<std::vector<Attacker>> older_;  ///< Hits that were restored, or outlived the log.
};

}  // namespace riposte
