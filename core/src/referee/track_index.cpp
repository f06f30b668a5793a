#include "referee/track_index.hpp"

#include <algorithm>

#include "geometry/body.hpp"

namespace riposte::referee {
namespace {

/// How far a body can go before it strays.
constexpr double leeway = 1500;
constexpr Time least_depth = std::chrono::milliseconds(50);
/// The grid passes over as many in the time that judging one takes.
constexpr std::size_t discs_read_per_track = 64;
/// The grid takes no larger a disc.
constexpr double largest_disc = 100'000'000;

/// A move's line lies within a disc if both of its ends do, with the larger of their two bodies.
double reach_of(const Sample& sample, const Sample& before, Position center) {
  return length(offset(center, sample.pose.at)) +
         std::max(bounding_radius(sample.shape), bounding_radius(before.shape)) + 2;
}

Disc disc_round(std::span<const Sample> samples) {
  const Position first = samples.front().pose.at;
  const Position last = samples.back().pose.at;
  const Position center = shifted(last, offset(last, first) * 0.375);
  double reach = 0;
  const Sample* before = samples.data();
  for (const Sample& sample : samples)
    reach = std::max(reach, reach_of(sample, *std::exchange(before, &sample), center));
  return disc_at(center, reach < largest_disc ? static_cast<std::int32_t>(reach + leeway) : 0, true,
                 {});
}

}  // namespace

TrackIndex::TrackIndex(std::vector<Track> tracks) : tracks_(std::move(tracks)) {
  for (std::uint32_t i = 0; i < tracks_.size(); ++i) {
    places_[tracks_[i].id] = i;
    strays_.push_back(i);
  }
  discs_.resize(tracks_.size());
  present_ = static_cast<std::size_t>(std::ranges::count_if(tracks_, &Track::present));
}

Track* TrackIndex::find(Id id) {
  const auto found = places_.find(id);
  return found == places_.end() ? nullptr : &tracks_[found->second];
}

Track& TrackIndex::add(Id id, const Sample& sample) {
  const auto [found, is_new] = places_.try_emplace(id, tracks_.size());
  const std::uint32_t place = found->second;
  if (is_new) {
    tracks_.push_back({id});
    discs_.emplace_back();
    strays_.push_back(place);
  }
  present_ += sample.arrival == Arrival::appeared ? 1 : 0;
  present_ -= sample.arrival == Arrival::removed ? 1 : 0;

  Track& track = tracks_[place];
  Disc& disc = discs_[place];
  if (disc.radius > 0 &&
      reach_of(sample, track.samples.back(), {Length(disc.x), {}, Length(disc.z)}) > disc.radius) {
    disc.radius = 0;
    strays_.push_back(place);
  }
  track.samples.push_back(sample);
  return track;
}

void TrackIndex::forget_before(Time time) {
  for (Track& track : tracks_) track.forget_before(time);
  const auto ended = [&](const Track& track) {
    return !track.present() && track.samples.back().time <= time;
  };
  if (std::erase_if(tracks_, ended) == 0) return;
  const std::size_t tried = tried_;
  *this = TrackIndex(std::move(tracks_));
  tried_ = tried;
}

void TrackIndex::index(Time from) {
  indexed_from_ = from;
  discs_.clear();
  strays_.clear();
  strays_tried_ = 0;
  for (std::uint32_t i = 0; i < tracks_.size(); ++i) {
    if (discs_.emplace_back(disc_round(tracks_[i].since(from))).radius == 0) strays_.push_back(i);
  }
  grid_.rebuild(discs_);
}

std::span<const Track* const> TrackIndex::find_near(const Area& area, Length margin, Time time,
                                                    Time now) {
  deepest_ = std::max(deepest_, now - time);
  strays_tried_ += strays_.size();
  if (time < indexed_from_) {
    // With room to spare, so that ever deeper searches make only a few grids.
    index(now - (2 * deepest_) - least_depth);
  } else if (strays_tried_ > tracks_.size()) {
    // The strays have now cost about as much as a new grid will.
    index(now - std::exchange(deepest_, {}) - least_depth);
  }

  Area outline = area;
  outline.test = HitTest::any;
  const std::size_t read = grid_.query_near(PlacedArea(outline), margin.count, found_);
  near_.clear();
  for (const std::uint32_t place : found_) {
    if (discs_[place].radius > 0) near_.push_back(&tracks_[place]);
  }
  for (const std::uint32_t place : strays_) near_.push_back(&tracks_[place]);
  tried_ += near_.size() + (read / discs_read_per_track);
  return near_;
}

}  // namespace riposte::referee
