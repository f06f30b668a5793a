// Serves HTTP to backends and the arena. Beast stays inside its source file, since it is slow to
// compile.
#pragma once

#include "admin/switchboard.hpp"
#include "viewer/site.hpp"

namespace riposte {

/// It is called only on its strand.
class AdminPort {
 public:
  /// Borrows all but the strand. With no switchboard, it serves only the arena.
  AdminPort(Strand strand, const Vault& vault, viewer::Site& site, Switchboard* switchboard)
      : strand_(std::move(strand)), vault_(vault), site_(site), switchboard_(switchboard) {}

  void take(tcp::socket socket, bool affordable);
  /// Answers what it can, and then closes every connection.
  void close();

 private:
  class Caller;

  Strand strand_;
  const Vault& vault_;
  viewer::Site& site_;
  Switchboard* switchboard_;
  std::set<std::shared_ptr<Caller>> callers_;
};

}  // namespace riposte
