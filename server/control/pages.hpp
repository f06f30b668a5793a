// Reads a room's results for a backend, a page at a time.
#pragma once

#include <set>

#include "control/control_request.hpp"
#include "control/room_info.hpp"
#include "journal/codec.hpp"
#include "results/result_cache.hpp"

namespace riposte {

/// Each read does a bounded amount of work, so filling one page can take several.
class PageReader {
 public:
  enum class Progress : std::uint8_t { read, needs_disk };

  /// It fills `page`. That and the cache must outlive it.
  static tl::expected<PageReader, Problem> open(const v1::ReadResults& request,
                                                std::shared_ptr<const RoomInfo> room_info,
                                                v1::ResultPage& page, ResultCache& cache);

  tl::expected<Progress, Problem> read_memory();
  /// It can wait for the disk.
  std::optional<Problem> read_disk();

  [[nodiscard]] Duration patience() const { return patience_; }
  [[nodiscard]] std::uint64_t cursor() const { return page_->cursor(); }
  [[nodiscard]] bool empty() const { return page_->results().empty(); }
  /// Whether it holds all that it can, or all that could be read at its last read.
  [[nodiscard]] bool done() const { return full() || cursor() >= extent_.readable; }
  [[nodiscard]] bool ended() const { return page_->ended(); }

 private:
  PageReader(std::shared_ptr<const RoomInfo> room_info, v1::ResultPage& page, ResultCache& cache)
      : room_info_(std::move(room_info)),
        origin_(room_info_->origin),
        page_(&page),
        cache_(&cache) {}

  [[nodiscard]] bool full() const;
  void mark_end();
  /// Says whether it has come to their end.
  bool add(const ResultCache::Held& results);
  bool add(journal::Results results) {
    return add(std::make_shared<const NumberedResults>(std::move(results), origin_));
  }
  [[nodiscard]] Problem gone_until(std::uint64_t last, const std::string& why) const;

  std::shared_ptr<const RoomInfo> room_info_;
  Origin origin_;
  std::optional<journal::Codec> codec_;  ///< Once it has read from memory.
  v1::ResultPage* page_;
  ResultCache* cache_;
  std::set<int> kinds_;
  std::uint32_t limit_ = 0;
  Duration patience_{};
  Feed::Extent extent_;
  std::size_t bytes_ = 0;
};

}  // namespace riposte
