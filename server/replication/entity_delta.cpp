#include "replication/entity_delta.hpp"

#include <cmath>

#include "replication/budget.hpp"
#include "replication/comparison.hpp"
#include "riposte/v1/snapshot.pb.h"
#include "wire/geometry.hpp"
#include "wire/snapshot_writer.hpp"

namespace riposte {
namespace {

/// The headers of a snapshot and its lists.
constexpr std::size_t snapshot_overhead = 44;
constexpr std::size_t own_overhead = 14;  ///< Of those, its own and its baseline.
constexpr std::size_t usual_move_bytes = 4;
constexpr std::size_t usual_entry_bytes = 30;
/// However much else an update must hold, and however deep the debt.
constexpr std::size_t least_rationed_bytes = 128;
/// With more than this many in sight, those out of reach sit out some updates.
constexpr std::size_t most_at_full_rate = 32;
constexpr std::int64_t most_updates_sat_out = 2;

/// Memory that is reused from one client to the next.
struct DeltaMemory {
  Comparison comparison;
  PackedRows packed;
  std::vector<Rank> ranks;
  // For each row whose health alone has changed.
  std::vector<std::uint64_t> hurt_ids;
  std::vector<std::uint64_t> healths;
  v1::Properties properties;
};

class EntityDelta {
 public:
  EntityDelta(const TickSnapshot& snapshot, Interest& interest, wire::Writer& out,
              DeltaMemory& memory)
      : snapshot_(snapshot),
        entities_(snapshot.entities()),
        interest_(interest),
        out_(out),
        memory_(memory),
        rows_(memory.comparison.rows) {}

  void write(const Baselines& sent, std::size_t bytes, Baseline& next) {
    Comparison& comparison = memory_.comparison;
    comparison.make(snapshot_, interest_, sent);
    const std::size_t end = out_.size() + bytes;
    out_.put_packed(v1::Snapshot::kLeftFieldNumber, comparison.left);
    const std::size_t entering = rows_.size - std::min(sent.baseline().slots.size(), rows_.size);
    // Most updates have room for everything, and need no reckoning.
    if ((usual_move_bytes * rows_.size) + (usual_entry_bytes * entering) <= bytes &&
        write_all_by(end)) {
      count_waits();
    } else {
      ration_rows(end - std::min(out_.size() + snapshot_overhead, end));
      count_waits();
      comparison.drop_deferred_entries();
      write_rows();
    }
    comparison.record(snapshot_, next);
  }

 private:
  [[nodiscard]] bool has(std::size_t i, std::int32_t flags) const {
    return (rows_.flags[i] & flags) != 0;
  }
  [[nodiscard]] bool has_moved(std::size_t i) const {
    return (rows_.dx[i] | rows_.dy[i] | rows_.dz[i] | rows_.dyaw[i]) != 0;
  }

  /// Fails, having written nothing, if that takes the output past `end`.
  bool write_all_by(std::size_t end) {
    if (interest_.self() != no_slot && rows_.size > most_at_full_rate) defer_the_distant();
    const std::size_t start = out_.size();
    write_rows();
    if (out_.size() + own_overhead <= end) return true;
    out_.truncate(start);
    for (std::size_t i = 0; i < rows_.size; ++i) rows_.flags[i] &= ~row::deferred;
    return false;
  }

  /// The player's own entity is always in its reach.
  void defer_the_distant() {
    constexpr std::int32_t urgent =
        row::entering | row::changed | row::has_properties | row::in_reach | row::promised;
    if (interest_.observers().size() > 1) promise_the_owned();
    const auto most = static_cast<std::uint32_t>(
        std::clamp<std::int64_t>(snapshot_.ticks_of_delay() - 1, 0, most_updates_sat_out));
    const std::span<const std::uint32_t> waits = interest_.waits();
    for (std::size_t i = 0; i < waits.size(); ++i) {
      const int can_wait = int{waits[i] < most} & int{has_moved(i)} & int{!has(i, urgent)};
      rows_.flags[i] |= can_wait * row::deferred;
    }
  }

  void promise_the_owned() {
    const std::span<const Slot> seen = interest_.seen();
    for (const Interest::Observer& owned : interest_.observers()) {
      const auto place = std::ranges::lower_bound(seen, owned.id, {},
                                                  [&](Slot slot) { return entities_.ids()[slot]; });
      if (place != seen.end() && *place == owned.slot)
        rows_.flags[static_cast<std::size_t>(place - seen.begin())] |= row::promised;
    }
  }

  /// Defers all that do not fit.
  void ration_rows(std::size_t bytes) {
    promise_the_owned();
    const std::span<const std::uint32_t> waits = interest_.waits();
    // A spectator is nowhere, so all are equally near.
    const std::int32_t in_reach = interest_.self() == no_slot ? 0 : row::in_reach;
    const float metres = interest_.self() == no_slot ? 0 : 0.001F;
    std::vector<Rank>& ranks = memory_.ranks;
    ranks.resize(waits.size());
    for (std::size_t i = 0; i < waits.size(); ++i) {
      ranks[i] = rank_of({has(i, in_reach), has(i, row::entering | row::hurt),
                          std::sqrt(rows_.squared_distances[i]) * metres, waits[i]});
    }
    std::int32_t climbs = 0;
    std::uint32_t held = 0;
    for (std::size_t i = 0; i < waits.size(); ++i) {
      const int bids =
          (int{has_moved(i)} | int{has(i, row::state_changed)}) & int{!has(i, row::promised)};
      rows_.flags[i] |= bids * row::deferred;
      climbs |= rows_.dy[i];
      held += (rows_.flags[i] & (row::entering | row::promised)) != row::entering ? 1U : 0U;
    }
    for (std::size_t i = 0; i < waits.size(); ++i)
      ranks[i] = std::max(ranks[i], no_rank & ~row::all_if_deferred(rows_.flags[i]));
    climbs_ = climbs != 0;

    // Each of three sets has a bit for each row that the client holds, and for each that enters.
    std::size_t fixed = 3 * ((std::min(held + (bytes / usual_entry_bytes), rows_.size) / 8) + 1);
    for (std::size_t i = 0; i < rows_.size; ++i) {
      if (has(i, row::promised)) fixed += size_of(i);
    }
    for (const std::uint32_t granted :
         ration(ranks, std::max(bytes - std::min(fixed, bytes), least_rationed_bytes),
                [this](std::size_t i) { return size_of(i); }))
      rows_.flags[granted] &= ~row::deferred;
  }

  /// No less than that row adds, but for the sets of rows and the lists' own headers.
  std::size_t size_of(std::size_t i) {
    const auto size_of_change = [](std::int32_t change) {
      return wire::varint_size(wire::zigzag(change));
    };
    const Slot slot = rows_.slots[i];
    std::size_t bytes = 0;
    if (has(i, row::has_properties)) bytes += wire::field_size(properties_of(slot).ByteSizeLong());
    if (has(i, row::entering))
      return bytes + wire::size_of_entry(snapshot_.identity(slot), snapshot_.condition(slot));
    if ((rows_.dx[i] | rows_.dy[i] | rows_.dz[i]) != 0) {
      bytes += size_of_change(rows_.dx[i]) + (climbs_ ? size_of_change(rows_.dy[i]) : 0) +
               size_of_change(rows_.dz[i]);
    }
    if (rows_.dyaw[i] != 0) bytes += size_of_change(wire::turn_of(rows_.dyaw[i]));
    if (has(i, row::changed)) return bytes + wire::field_size(snapshot_.condition(slot).size());
    if (!has(i, row::hurt)) return bytes;
    return bytes + wire::varint_size(id_of(slot)) + wire::varint_size(health_of(slot));
  }

  void count_waits() {
    const std::span<std::uint32_t> waits = interest_.waits();
    for (std::size_t i = 0; i < waits.size(); ++i)
      waits[i] = (waits[i] + 1) & row::all_if_deferred(rows_.flags[i]);
  }

  void write_rows() {
    PackedRows& packed = memory_.packed;
    pack_rows(rows_, packed);
    const auto set = [&](const auto& words) { return wire::RowSet(words.data(), packed.words); };
    const auto column = [&](const auto& values) { return std::span(values.data(), packed.moves); };
    const std::span turns(packed.dyaw.data(), packed.turns);
    for (std::int32_t& turn : turns) turn = wire::turn_of(turn);
    wire::put_moves(out_, {set(packed.moved), column(packed.dx),
                           column(packed.dy).first(packed.climbs ? packed.moves : 0),
                           column(packed.dz), set(packed.turned), turns});
    wire::put_rows(out_, v1::Snapshot::kDeferredFieldNumber, set(packed.deferred));

    write_state_changes(packed);
  }

  void write_state_changes(const PackedRows& packed) {
    memory_.hurt_ids.resize(std::max(memory_.hurt_ids.size(), rows_.size));
    memory_.healths.resize(memory_.hurt_ids.size());
    std::size_t hurt = 0;
    for (std::size_t word = 0; word < packed.words; ++word) {
      for (std::uint64_t bits = packed.with_state_changes[word]; bits != 0; bits &= bits - 1) {
        const std::size_t i = (word * 64) + static_cast<std::size_t>(std::countr_zero(bits));
        if (has(i, row::entering | row::changed | row::has_properties)) write_more_than_health(i);
        memory_.hurt_ids[hurt] = id_of(rows_.slots[i]);
        memory_.healths[hurt] = health_of(rows_.slots[i]);
        hurt += (rows_.flags[i] & (row::hurt | row::changed)) == row::hurt ? 1U : 0U;
      }
    }
    out_.put_packed(v1::Snapshot::kHealthChangedFieldNumber,
                    std::span(memory_.hurt_ids).first(hurt));
    out_.put_packed(v1::Snapshot::kHealthFieldNumber, std::span(memory_.healths).first(hurt));
  }

  [[gnu::noinline]] void write_more_than_health(std::size_t i) {
    const Slot slot = rows_.slots[i];
    if (has(i, row::entering)) {
      wire::put_entry(out_, snapshot_.identity(slot), rows_.poses[i], snapshot_.condition(slot));
    } else if (has(i, row::changed)) {
      out_.put_bytes(v1::Snapshot::kChangedFieldNumber, snapshot_.condition(slot));
    }
    if (has(i, row::has_properties))
      out_.put_message(v1::Snapshot::kPropertiesFieldNumber, properties_of(slot));
  }

  [[nodiscard]] std::uint64_t id_of(Slot slot) const { return wire::number(entities_.ids()[slot]); }
  [[nodiscard]] std::uint64_t health_of(Slot slot) const {
    return static_cast<std::uint64_t>(snapshot_.health(slot).count);
  }
  const v1::Properties& properties_of(Slot slot) {
    memory_.properties.Clear();
    snapshot_.property_store().encode(entities_.ids()[slot],
                                      interest_.visibility_of(slot, snapshot_), memory_.properties);
    memory_.properties.set_stance(interest_.stance_of(slot, snapshot_));
    return memory_.properties;
  }

  const TickSnapshot& snapshot_;
  const Publication& entities_;
  Interest& interest_;
  wire::Writer& out_;
  DeltaMemory& memory_;
  RowTable& rows_;
  bool climbs_ = false;  ///< Whether any row's height has changed.
};

}  // namespace

void write_entity_delta(const TickSnapshot& snapshot, Interest& interest, const Baselines& sent,
                        std::size_t bytes, wire::Writer& out, Baseline& next) {
  static thread_local DeltaMemory memory;
  EntityDelta(snapshot, interest, out, memory).write(sent, bytes, next);
}

}  // namespace riposte
