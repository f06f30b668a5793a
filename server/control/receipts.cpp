#include "control/receipts.hpp"

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>

#include "crypto/crypto.hpp"
#include "wire/framing.hpp"

namespace riposte {
namespace {

constexpr std::size_t max_key_bytes = 256;

/// Hashes the batch's time and items. `results_after` is left out, since it can differ between
/// retries.
std::string digest_of(const v1::Batch& batch) {
  std::string bytes = batch.has_time_ms() ? std::to_string(batch.time_ms()) : "";
  {
    google::protobuf::io::StringOutputStream sink(&bytes);
    google::protobuf::io::CodedOutputStream out(&sink);
    out.SetSerializationDeterministic(true);
    for (const v1::Item& item : batch.items()) {
      out.WriteVarint64(item.ByteSizeLong());
      item.SerializeWithCachedSizes(&out);
    }
  }
  return sha256(bytes);
}

}  // namespace

bool settle_at_once(ControlRequest& pending, const RoomLog& room_log) {
  const v1::Batch& batch = pending.request.batch();
  const auto& receipts = room_log.metadata().receipts;
  const auto receipt = receipts.find(batch.key());
  if (batch.items_size() > max_batch_items) {
    pending.fail(too_many_items());
  } else if (batch.key().size() > max_key_bytes) {
    pending.fail({"invalid", "key", "must be at most 256 bytes long"});
  } else if (receipt == receipts.end()) {
    return false;
  } else if (receipt->second.digest != digest_of(batch) ||
             !wire::parse(receipt->second.answer, *pending.response.mutable_batch())) {
    pending.fail({"conflict", "key", "has been used for a batch with other items"});
  } else {
    pending.response.mutable_batch()->set_repeated(true);
    pending.safe_after = room_log.safe_after();
    pending.finish();
  }
  return true;
}

void note_receipt(ControlRequest& pending, RoomLog& room_log) {
  const v1::Batch& batch = pending.request.batch();
  if (!batch.key().empty())
    room_log.note(journal::Applied{batch.key(), digest_of(batch),
                                   pending.response.batch().SerializeAsString()});
}

}  // namespace riposte
