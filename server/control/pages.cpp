#include "control/pages.hpp"

#include "control/request_reader.hpp"
#include "journal/replay.hpp"

namespace riposte {
namespace {

constexpr std::uint32_t usual_page = 1000;
constexpr std::uint32_t largest_page = 10'000;
constexpr std::size_t max_page_bytes = std::size_t{8} << 20U;
constexpr std::chrono::seconds longest_patience{60};
constexpr std::size_t bytes_a_read = std::size_t{64} << 10U;
/// Of one entry, which a filter could otherwise make one read go through whole.
constexpr std::uint64_t results_a_read = 10'000;
/// A smaller entry is soon decoded again.
constexpr std::size_t least_cached = 2000;
constexpr std::uint64_t results_a_disk_read = 200'000;

}  // namespace

tl::expected<PageReader, Problem> PageReader::open(const v1::ReadResults& request,
                                                   std::shared_ptr<const RoomInfo> room_info,
                                                   v1::ResultPage& page, ResultCache& cache) {
  PageReader reader(std::move(room_info), page, cache);
  RequestReader fields;
  reader.limit_ = request.has_limit() ? request.limit() : usual_page;
  if (reader.limit_ < 1 || reader.limit_ > largest_page)
    fields.fail("limit", "must be 1 to 10,000");
  reader.patience_ = fields.duration("wait", request.wait()).value_or(Duration{});
  if (reader.patience_ > longest_patience) fields.fail("wait", "must be at most 60s");
  if (const std::uint64_t last = reader.room_info_->feed->added(); request.after() > last)
    fields.fail(
        "after",
        fmt::format("is past the room's last result, {}; is it a cursor of another instance?",
                    last));

  const auto& details = *v1::Result::descriptor()->FindOneofByName("detail");
  std::vector<std::string_view> kinds;
  kinds.reserve(static_cast<std::size_t>(details.field_count()));
  for (int i = 0; i < details.field_count(); ++i) kinds.emplace_back(details.field(i)->name());
  for (const std::string& kind : request.kinds()) {
    if (fields.problem) break;
    const auto found = look_up("kind", kind, kinds);
    if (!found) fields.fail("kinds", found.error().with_hint());
    reader.kinds_.insert(details.field(static_cast<int>(found.value_or(0)))->number());
  }
  if (fields.problem) return tl::unexpected(*fields.problem);
  page.set_instance(reader.origin_.instance);
  page.set_cursor(request.after());
  return reader;
}

bool PageReader::full() const {
  return std::cmp_greater_equal(page_->results_size(), limit_) || bytes_ >= max_page_bytes;
}

void PageReader::mark_end() {
  page_->set_more(cursor() < extent_.readable);
  page_->set_ended(extent_.ended && !page_->more());
}

bool PageReader::add(const ResultCache::Held& results) {
  const std::uint64_t first = std::max(cursor() + 1, results->first());
  const std::uint64_t end = std::min(first + results_a_read, results->end());
  v1::Result result;
  for (std::uint64_t sequence = first; sequence < end && !done(); ++sequence) {
    page_->set_cursor(sequence);
    results->write(sequence, result);
    if (!kinds_.empty() && !kinds_.contains(result.detail_case())) continue;
    bytes_ += result.ByteSizeLong();
    *page_->add_results() = result;
  }
  mark_end();
  const bool at_end = cursor() + 1 >= results->end();
  if (results->size() < least_cached) return at_end;
  if (at_end) {
    cache_->remove(results);
  } else {
    cache_->add(results);
  }
  return at_end;
}

Problem PageReader::gone_until(std::uint64_t last, const std::string& why) const {
  return {"gone", "after",
          fmt::format("results {} to {} are lost, since {}; the rest come after {}", cursor() + 1,
                      last, why, last)};
}

tl::expected<PageReader::Progress, Problem> PageReader::read_memory() {
  extent_ = room_info_->feed->extent();
  mark_end();
  if (done()) return Progress::read;
  if (const auto cached = cache_->find(origin_.instance, cursor() + 1)) {
    add(cached);
    return Progress::read;
  }
  // If it still holds the next result afterwards, this is that one's game.
  const std::shared_ptr<const Game> game = room_info_->feed->game_after(cursor());
  const auto held = room_info_->feed->copy(cursor(), bytes_a_read);
  if (const auto* forgotten = std::get_if<std::uint64_t>(&held)) {
    if (!room_info_->folder.empty()) return Progress::needs_disk;
    return tl::unexpected(
        gone_until(*forgotten, "with no journal a room holds only its latest (--results-memory)"));
  }
  if (std::exchange(origin_.game, game) != game) codec_.reset();
  const journal::Codec& codec = codec_ ? *codec_ : codec_.emplace(*origin_.game);
  for (const std::string& bytes : std::get<std::vector<std::string>>(held)) {
    auto results = done() ? std::nullopt : codec.decode_results(bytes);
    if (results && !add(std::move(*results))) break;
  }
  return Progress::read;
}

std::optional<Problem> PageReader::read_disk() {
  const std::uint64_t start = cursor();
  std::string why = "the journal has rotated them away (--journal-size)";
  journal::Replay replay(false);
  codec_.reset();
  origin_.game = room_info_->game();  // In case the header is damaged.
  journal::Reader reader(room_info_->folder);
  reader.seek_result(start);
  while (!done() && cursor() - start < results_a_disk_read) {
    auto item = reader.next();
    if (!item) return gone_until(extent_.readable, why);
    if (const auto* fault = std::get_if<journal::Fault>(&*item);
        fault != nullptr && !fault->expected())
      why = "the journal is damaged: " + fault->text;
    if (std::holds_alternative<journal::Header>(*item)) {
      if (const auto failure = replay.take(*item)) why = failure->what;
      origin_.game = replay.game();
    }
    auto* entry = std::get_if<journal::Entry>(&*item);
    if (entry == nullptr || !origin_.game) continue;
    if (entry->results.first > cursor() + 1) return gone_until(entry->results.first - 1, why);
    if (!add(std::move(entry->results))) break;
  }
  return std::nullopt;
}

}  // namespace riposte
