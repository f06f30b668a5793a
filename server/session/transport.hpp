// A client's connection, as a room sees it.
#pragma once

#include <boost/container/small_vector.hpp>
#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

#include "base/working_set.hpp"
#include "journal/entry.hpp"
#include "ops/schedule.hpp"
#include "riposte/units.hpp"
#include "riposte/v1/session.pb.h"

namespace riposte {

/// Datagrams that were sealed with one client's key, and had not come before.
class Inbox {
 public:
  /// One that has `moved` is from another address, to which datagrams go from now on.
  void add(std::string_view content, Instant time, bool moved) {
    contents_.insert(contents_.end(), content.begin(), content.end());
    arrivals_.push_back({content.size(), time, moved});
  }
  void clear() {
    contents_.clear();
    arrivals_.clear();
  }

  [[nodiscard]] std::size_t size() const { return arrivals_.size(); }
  /// Gives each as it was added, until `visit` gives a result.
  [[nodiscard]] auto find_first(const auto& visit) const {
    decltype(visit({}, {}, {})) result{};
    std::string_view rest(contents_.data(), contents_.size());
    for (auto next = arrivals_.begin(); !result && next != arrivals_.end(); ++next) {
      result = visit(rest.substr(0, next->size), next->time, next->moved);
      rest.remove_prefix(next->size);
    }
    return result;
  }

 private:
  struct Arrival {
    std::size_t size = 0;
    Instant time;
    bool moved = false;
  };

  // A tick's usual share lies within the object.
  boost::container::small_vector<Arrival, 1> arrivals_;
  boost::container::small_vector<char, 80> contents_;
};

/// Carries sealed datagrams to and from one client. No call waits.
class DatagramTransport {
 public:
  virtual ~DatagramTransport() = default;

  [[nodiscard]] virtual const v1::Lane& keys() const = 0;
  // It should keep what `send` reads in its first three cache lines, and then what `collect` does.
  void list_outgoing(WorkingSet& set) const {
    set.add(reinterpret_cast<const char*>(this), 3 * cache_line);
  }
  void prefetch_incoming() const {
    prefetch_lines(this, 1);
    prefetch_lines(this, 4, 2 * cache_line);
  }
  /// These start to load the rest of what `send` reads. Each reads what the one before loads.
  virtual void prefetch_keys() const {}
  virtual void prefetch_cipher() const {}
  /// Replaces what the inbox holds with what has come since the last call.
  virtual void collect(Inbox& inbox) = 0;
  virtual void send(std::string_view content) = 0;
};

/// With fresh secrets.
v1::Lane new_lane_keys();

/// No call waits, and none calls back into the room.
class Transport {
 public:
  virtual ~Transport() = default;

  /// Starts to load its first few cache lines, where it should keep what each tick reads.
  void prefetch_head() const { prefetch_lines(this, 3); }

  virtual void send(std::string_view bytes) = 0;
  /// The bytes that have been sent but that the network has not yet taken.
  [[nodiscard]] virtual std::size_t backlog() const = 0;
  /// Once what has been sent is delivered, or after a short wait.
  virtual void close() = 0;
  /// For the log.
  [[nodiscard]] virtual std::string address() const = 0;
  /// Null if it can have none.
  virtual std::unique_ptr<DatagramTransport> open_lane() { return nullptr; }
};

}  // namespace riposte
