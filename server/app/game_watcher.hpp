// For `serve --watch`: loads the game whenever one of its files is saved, and patches every room.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "admin/request_router.hpp"

namespace riposte {

/// It works on the router's strand.
class GameWatcher {
 public:
  /// Borrows the router.
  GameWatcher(const Strand& strand, RequestRouter& router) : timer_(strand), router_(router) {}

  void start();
  void stop();

 private:
  /// By path. A file that is missing has the least time.
  using Times = std::map<std::string, std::filesystem::file_time_type>;

  [[nodiscard]] Times read_times() const;
  void look_later();
  void reload();
  void patch(const std::string& instance, const std::string& room);

  asio::steady_timer timer_;
  RequestRouter& router_;
  Times loaded_;
  Times seen_;
  bool failed_ = false;  ///< The last load did, so the game may have files that are not known.
  bool stopped_ = false;
};

}  // namespace riposte
