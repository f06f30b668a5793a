// Picks the events that one client is to hear of, and takes out of them what it must not learn.
#pragma once

#include <vector>

#include "replication/interest.hpp"

namespace riposte {

/// Both are fields of an update.
struct EventOutput {
  wire::Writer* all = nullptr;  ///< Null if there is to be no update.
  wire::Writer& kept;           ///< Those that the client must not miss.
};

class EventFilter {
 public:
  /// After a look. Others' casts and hits get at most `bytes`.
  void append_all(const TickSnapshot& snapshot, const Interest& interest, std::size_t bytes,
                  wire::Writer& out, wire::Writer& kept);
  /// For a snapshot that has no look and no update.
  void append_kept(const TickSnapshot& snapshot, const Interest& interest, wire::Writer& kept);

 private:
  /// One of the client's colliders overlaps another entity's. To the client, a contact lasts only
  /// while it sees that entity.
  struct Overlap {
    Contact contact;
    bool shown = false;
  };

  /// Others' casts and hits get at most `bytes`. Gives how many were hits on those in sight.
  std::uint32_t append_listed(EventIndex::List listed, const TickSnapshot& snapshot,
                              const Interest& interest, std::size_t bytes, EventOutput out);
  /// Says whether the client is to hear of it.
  bool note(const Contact& contact, bool in_sight);
  void show_and_hide_contacts(const TickSnapshot& snapshot, const Interest& interest,
                              EventOutput out);

  std::vector<Overlap> overlaps_;  ///< In order of their colliders.
};

}  // namespace riposte
