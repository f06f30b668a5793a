// A whole server in this process, and a backend's stream to it over loopback.
#pragma once

#include <memory>

#include "app/server.hpp"
#include "riposte/v1/control.pb.h"
#include "wire/framing.hpp"

namespace riposte::bench {

/// Whatever goes wrong, it throws.
class Backend {
 public:
  /// With an empty folder, there is no journal.
  Backend(const journal::Options& journal, ServedGame game);
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  ~Backend();

  /// Sends a framed request, and waits. The response's bytes last until the next call.
  std::string_view exchange(std::string_view frame);
  v1::Response ask(const v1::Request& request);

 private:
  void send(std::string_view bytes) const;
  std::string_view receive();

  std::unique_ptr<Server> server_;
  int socket_;
  std::vector<char> block_ = std::vector<char>(std::size_t{256} << 10U);
  wire::Deframer deframer_{wire::max_server_message};
};

std::string frame_of(const v1::Request& request);
/// Throws if it, or any item of its batch, has an error.
v1::Response response_in(std::string_view bytes);

}  // namespace riposte::bench
