// A room's latest results, and how far a backend may read them. Any thread can call it.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "riposte/game.hpp"

namespace riposte {

class Feed {
 public:
  struct Extent {
    std::uint64_t readable = 0;  ///< The last result that is safe.
    bool ended = false;          ///< There will be none after it.
  };
  struct Watch {
    std::uint64_t sequence = 0;
    std::uint64_t number = 0;
    auto operator<=>(const Watch&) const = default;
  };

  /// `last` came before any that will be added. In a journaled feed, results wait to be called
  /// safe.
  Feed(std::size_t max_bytes, std::uint64_t last, bool journaled)
      : max_bytes_(max_bytes), journaled_(journaled), added_(last), safe_(last), forgotten_(last) {}

  /// For the results that are added from now on, which name things as it does.
  void set_game(std::shared_ptr<const Game> game);
  /// Of the result after that one, if it holds that, and by default of the latest. It can be null.
  [[nodiscard]] std::shared_ptr<const Game> game_after(std::uint64_t sequence = UINT64_MAX) const;
  /// For when someone waits for a result that is not yet safe.
  void on_impatience(std::function<void()> hurry);
  /// `bytes` is an encoded `Results`, which ends with that one.
  void add(std::string_view bytes, std::uint64_t last);
  /// For results up to that one, which were numbered but could not be added.
  void skip_to(std::uint64_t last);
  void note_safe(std::uint64_t sequence);
  void end();

  [[nodiscard]] Extent extent() const;
  /// Safe or not.
  [[nodiscard]] std::uint64_t added() const;
  /// About that many bytes of what was added, from the result after that one, and all of one game.
  /// If it no longer holds that result, it gives the last that it has forgotten.
  [[nodiscard]] std::variant<std::vector<std::string>, std::uint64_t> copy(std::uint64_t after,
                                                                           std::size_t most) const;

  /// Calls once, on any thread and perhaps at once, when that result is safe or the feed has ended.
  Watch watch(std::uint64_t sequence, std::function<void()> call);
  void unwatch(Watch watch);

 private:
  struct Encoded {
    std::uint64_t last = 0;
    std::string bytes;
    std::shared_ptr<const Game> game;
  };

  /// Makes the calls that a change has made due, having let go of the lock.
  void settle(std::unique_lock<std::mutex> lock);

  std::size_t max_bytes_;
  bool journaled_;
  mutable std::mutex mutex_;
  std::function<void()> hurry_;
  std::shared_ptr<const Game> game_;
  std::deque<Encoded> held_;
  std::size_t bytes_ = 0;
  std::uint64_t added_;
  std::uint64_t safe_;
  std::uint64_t forgotten_;
  bool ending_ = false;
  std::map<Watch, std::function<void()>> watchers_;
  std::uint64_t last_watch_ = 0;
};

}  // namespace riposte
