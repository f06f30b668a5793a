#include "net/ports.hpp"

#include "ops/log.hpp"

namespace riposte {

void log_cannot_listen(const Address& address, const std::string& error, const std::string& mend) {
  log::error("cannot_listen",
             {{"address", format_address(address)}, {"error", error}, {"mend", mend}});
}

std::unique_ptr<Listener> listen(const Port& port, bool insecure, bool tls, const Strand& strand,
                                 asio::io_context& home, Listener::Taker take) {
  try {
    const tcp::endpoint endpoint =
        *tcp::resolver(home).resolve(port.address.host, std::to_string(port.address.port)).begin();
    const bool exposed = !endpoint.address().is_loopback();
    if (exposed && !port.has_keys && !insecure) {
      log_cannot_listen(port.address, "it would be open to anyone who can reach it",
                        "give " + port.key_flag + ", or --insecure");
      return nullptr;
    }
    if (exposed && !tls)
      log::warning("no_tls",
                   {{"bind", format_address(port.address)},
                    {"mend", "give --tls-cert, unless a proxy or the network protects it"}});
    return std::make_unique<Listener>(strand, home, endpoint, std::move(take));
  } catch (const boost::system::system_error& failure) {
    log_cannot_listen(port.address, failure.code().message(),
                      "choose another " + port.address_flags);
    return nullptr;
  }
}

Address address_of(const Listener& listener) {
  return {listener.endpoint().address().to_string(), listener.endpoint().port()};
}

std::string url_of(const Listener& listener, bool tls) {
  Address address = address_of(listener);
  if (listener.endpoint().address().is_unspecified()) address.host = "localhost";
  return (tls ? "https://" : "http://") + format_address(address) + "/";
}

}  // namespace riposte
