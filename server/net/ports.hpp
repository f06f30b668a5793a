// Opens the server's ports, and logs why when it cannot or must not.
#pragma once

#include "net/listener.hpp"
#include "transport/address.hpp"

namespace riposte {

/// One of the server's ports, and the flags that are about it.
struct Port {
  Address address;
  bool has_keys = false;
  std::string address_flags;
  std::string key_flag;
};

/// Null if it cannot or must not listen there. Its sockets belong to `home`.
std::unique_ptr<Listener> listen(const Port& port, bool insecure, bool tls, const Strand& strand,
                                 asio::io_context& home, Listener::Taker take);
void log_cannot_listen(const Address& address, const std::string& error, const std::string& mend);

Address address_of(const Listener& listener);
/// Where a browser on this machine finds the arena.
std::string url_of(const Listener& listener, bool tls);

}  // namespace riposte
