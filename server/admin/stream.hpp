// A backend's connection once it has left HTTP for framed protobuf.
#pragma once

#include "admin/request_router.hpp"
#include "control/routes.hpp"

namespace riposte {

/// It is called only on the router's strand.
class Stream : public std::enable_shared_from_this<Stream> {
 public:
  /// It calls `close` when the connection cannot stay open.
  Stream(std::shared_ptr<Connection> connection, RequestRouter& router, std::function<void()> close)
      : connection_(std::move(connection)), router_(router), close_(std::move(close)) {}

  void receive(std::string_view bytes);
  /// Answers that are still to come are dropped.
  void end() { connection_.reset(); }

 private:
  void take(std::string_view message);
  void send(const v1::Response& response);

  std::shared_ptr<Connection> connection_;
  RequestRouter& router_;
  std::function<void()> close_;
  wire::Deframer deframer_{max_request_bytes};
  std::size_t under_way_ = 0;
  std::size_t bytes_under_way_ = 0;
};

}  // namespace riposte
