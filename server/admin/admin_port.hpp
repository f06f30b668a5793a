// Serves HTTP to backends. Beast stays inside its source file, since it is slow to compile.
#pragma once

#include "admin/switchboard.hpp"

namespace riposte {

/// It is called only on its strand.
class AdminPort {
 public:
  /// Borrows all but the strand.
  AdminPort(Strand strand, const ServerOptions& options, const Vault& vault, Directory& directory)
      : strand_(std::move(strand)), vault_(vault), switchboard_(strand_, options, directory) {}

  void take(tcp::socket socket, bool affordable);
  /// Answers what it can, and then closes every connection.
  void close();

 private:
  class Caller;

  Strand strand_;
  const Vault& vault_;
  Switchboard switchboard_;
  std::set<std::shared_ptr<Caller>> callers_;
};

}  // namespace riposte
