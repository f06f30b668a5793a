// Every track, found by its id or by where it has been.
//
// The grid holds one disc for each track, round as much of its history as has lately been searched,
// and a little more. A track that outgrows its disc is a stray, which every search tries, until
// enough of them call for a new grid.
#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "broadphase/grid.hpp"
#include "referee/track.hpp"

namespace riposte::referee {

class TrackIndex {
 public:
  TrackIndex() = default;
  explicit TrackIndex(std::vector<Track> tracks);

  [[nodiscard]] const std::vector<Track>& tracks() const { return tracks_; }
  /// Those that are present.
  [[nodiscard]] std::size_t size() const { return present_; }
  /// Good until the next change.
  [[nodiscard]] Track* find(Id id);

  Track& add(Id id, const Sample& sample);
  /// Drops the samples that no time from then on needs, and the tracks that had ended by then.
  void forget_before(Time time);

  /// At least every track that was within `margin` of the area at that time, in no set order.
  std::span<const Track* const> find_near(const Area& area, Length margin, Time time, Time now);
  /// What those searches have cost, in tracks found.
  [[nodiscard]] std::size_t tried() const { return tried_; }
  /// For work that costs as much as that many.
  void charge(std::size_t tracks) { tried_ += tracks; }

 private:
  void index(Time from);

  std::vector<Track> tracks_;
  std::unordered_map<Id, std::uint32_t> places_;
  std::size_t present_ = 0;
  std::size_t tried_ = 0;

  Grid grid_;
  std::vector<Disc> discs_;  ///< For each track. A stray's has no radius.
  std::vector<std::uint32_t> strays_;
  std::size_t strays_tried_ = 0;
  Time indexed_from_ = max_time;
  Time deepest_{};  ///< How far back a search has looked, since strays last called for a grid.
  SimdBuffer<std::uint32_t> found_;
  std::vector<const Track*> near_;
};

}  // namespace riposte::referee
