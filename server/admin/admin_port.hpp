// Serves HTTP to backends and the arena. Beast stays inside its source file, since it is slow to
// compile.
#pragma once

#include "admin/request_router.hpp"
#include "arena/site.hpp"

namespace riposte {

/// It is called only on its strand.
class AdminPort {
 public:
  /// Borrows all but the strand. With no router, it serves only the arena.
  AdminPort(Strand strand, const CredentialStore& credential_store, viewer::Site& site,
            RequestRouter* router)
      : strand_(std::move(strand)),
        credential_store_(credential_store),
        site_(site),
        router_(router) {}

  void take(tcp::socket socket, bool affordable);
  /// Answers what it can, and then closes every connection.
  void close();

 private:
  class HttpSession;

  Strand strand_;
  const CredentialStore& credential_store_;
  viewer::Site& site_;
  RequestRouter* router_;
  std::set<std::shared_ptr<HttpSession>> callers_;
  std::size_t bytes_arriving_ = 0;  ///< Of the bodies that its callers have yet to finish.
};

}  // namespace riposte
