// The arena's side of the admin port: its files, and the routes under /viewer that only it uses.
#pragma once

#include <boost/asio/thread_pool.hpp>

#include "arena/recording.hpp"
#include "arena/room_source.hpp"
#include "net/connection.hpp"

namespace riposte::viewer {

struct Asset {
  std::string_view type;
  std::string_view content;
};

/// They hold no secret, so anyone can fetch them.
std::optional<Asset> asset_at(std::string_view target);
/// Whole header lines, under which the page can load nothing from elsewhere.
extern const std::string_view asset_headers;

/// It is called only on its strand, and answers there.
class Site {
 public:
  Site(Strand strand, RoomSource& room_source)
      : strand_(std::move(strand)), room_source_(room_source) {}

  [[nodiscard]] static bool serves(std::string_view target) {
    return target.starts_with("/viewer/");
  }
  /// Its answer never ends, so it takes the connection over.
  [[nodiscard]] static bool streams(std::string_view target) {
    return target.starts_with("/viewer/watch?");
  }

  void answer(const std::string& target, const std::function<void(const Response&)>& reply);
  /// The stream ends once `allowed` no longer holds, as when the admin key has been replaced.
  std::optional<Problem> stream(std::string_view target,
                                const std::shared_ptr<Connection>& connection,
                                std::function<bool()> allowed);

 private:
  using Read = std::function<Response(const journal::fs::path&)>;

  using Reply = std::function<void(const Response&)>;

  static Read read_for(std::string_view target);
  /// Null unless it is a route that reads all rooms.
  [[nodiscard]] std::function<Response()> search_for(std::string_view target) const;
  void read_blocking(std::function<Response()> read, Reply reply);

  Strand strand_;
  RoomSource& room_source_;
  int reads_ = 0;  ///< Under way.
  asio::thread_pool reader_{1};
};

}  // namespace riposte::viewer
