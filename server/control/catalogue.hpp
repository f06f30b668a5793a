// Finds a room by its id or its instance, from when it opens until long after it has closed.
#pragma once

#include <deque>
#include <map>

#include "control/dossier.hpp"

namespace riposte {

class Catalogue {
 public:
  /// `takes_id` is false for a past room whose id an open one has.
  void file(const std::shared_ptr<Dossier>& room, bool takes_id);
  /// These two forget the oldest closed rooms, once there are too many.
  void note_closed(const std::shared_ptr<Dossier>& room, bool on_disk);
  void note_deleted(const std::string& instance);

  /// By its instance, or else by its id. Null if it is unknown.
  [[nodiscard]] std::shared_ptr<Dossier> find(const std::string& room) const;
  /// Of the rooms that have had the id.
  [[nodiscard]] std::shared_ptr<Dossier> latest(const std::string& id) const;
  [[nodiscard]] std::vector<std::shared_ptr<Dossier>> closed() const;

 private:
  using Dossiers = std::deque<std::shared_ptr<Dossier>>;

  void forget_oldest(Dossiers& closed, std::size_t kept);

  Dossiers on_disk_;   ///< The latest closed rooms that the journal holds.
  Dossiers off_disk_;  ///< The latest of the other closed rooms.
  std::map<std::string, std::shared_ptr<Dossier>> by_instance_;
  std::map<std::string, std::shared_ptr<Dossier>> by_id_;
};

}  // namespace riposte
