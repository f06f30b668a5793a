#include "admin/stream.hpp"

#include "ops/log.hpp"
#include "wire/reader.hpp"

namespace riposte {
namespace {

constexpr std::size_t max_under_way = 1024;
/// Of the requests that are under way, and again of the responses that are unread.
constexpr std::size_t max_stream_bytes = std::size_t{64} << 20U;

/// What can be told of a request without parsing it.
struct RequestOutline {
  std::uint64_t id = 0;
  int items = 0;
};

RequestOutline outline_of_request(std::string_view message) {
  using enum wire::RawField::Kind;
  RequestOutline outline;
  wire::Reader request(message);
  for (wire::RawField field; request.next(field);) {
    if (field.is(v1::Request::kIdFieldNumber, varint)) outline.id = field.number;
    if (!field.is(v1::Request::kBatchFieldNumber, bytes)) continue;
    wire::Reader batch(field.bytes);
    for (wire::RawField part; outline.items <= max_batch_items && batch.next(part);)
      outline.items += part.is(v1::Batch::kItemsFieldNumber, bytes) ? 1 : 0;
  }
  return outline;
}

}  // namespace

void Stream::receive(std::string_view bytes) {
  deframer_.feed(bytes);
  while (const auto message = connection_ ? deframer_.next() : std::nullopt) take(*message);
  if (!deframer_.oversized()) return;
  v1::Response response;
  Problem{"too_large", "", "a request is longer than the limit of 16 MiB"}.write(
      *response.mutable_error());
  send(response);
  close_();
}

void Stream::take(std::string_view message) {
  const auto pending = std::make_shared<ControlRequest>();
  const RequestOutline outline = outline_of_request(message);
  pending->response.set_id(outline.id);
  ++under_way_;
  bytes_under_way_ += message.size();
  pending->return_to(
      [self = shared_from_this(), size = message.size()](const ControlRequestPtr& done) {
        --self->under_way_;
        self->bytes_under_way_ -= size;
        self->send(done->response);
      });
  if (under_way_ > max_under_way || bytes_under_way_ > max_stream_bytes) {
    pending->fail(
        {"limit", "", "a stream has at most 1,024 requests, or 64 MiB of them, under way"});
  } else if (outline.items > max_batch_items) {
    pending->fail(too_many_items());
  } else if (!wire::parse(message, pending->request)) {
    pending->fail({"invalid", "", "a message is not a Request"});
  } else {
    router_.take(pending);
  }
}

void Stream::send(const v1::Response& response) {
  if (!connection_) return;
  try {
    std::string bytes;
    wire::append_frame(bytes, response);
    connection_->send(bytes);
  } catch (const std::bad_alloc&) {
    close_();
    throw;
  }
  if (connection_->backlog() <= max_stream_bytes) return;
  log::warning("backend_dropped",
               {{"from", connection_->address()}, {"detail", "it left more than 64 MiB unread"}});
  close_();
}

}  // namespace riposte
