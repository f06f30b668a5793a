#include "control/receipts.hpp"

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>

#include "common/crypto.hpp"
#include "wire/framing.hpp"

namespace riposte {
namespace {

constexpr std::size_t max_key_bytes = 256;

/// Of what it does. How its answer is asked for can differ between tries.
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

bool settle_at_once(Errand& errand, const Chronicle& chronicle) {
  const v1::Batch& batch = errand.request.batch();
  const auto& receipts = chronicle.remembered().receipts;
  const auto receipt = receipts.find(batch.key());
  if (batch.items_size() > max_batch_items) {
    errand.fail({"too_large", "items", "must be at most 100,000"});
  } else if (batch.key().size() > max_key_bytes) {
    errand.fail({"invalid", "key", "must be at most 256 bytes long"});
  } else if (receipt == receipts.end()) {
    return false;
  } else if (receipt->second.digest != digest_of(batch) ||
             !wire::parse(receipt->second.answer, *errand.response.mutable_batch())) {
    errand.fail({"conflict", "key", "has been used for a batch with other items"});
  } else {
    errand.response.mutable_batch()->set_repeated(true);
    errand.safe_after = chronicle.covering();
    errand.finish();
  }
  return true;
}

void note_receipt(Errand& errand, Chronicle& chronicle) {
  const v1::Batch& batch = errand.request.batch();
  if (!batch.key().empty())
    chronicle.note(journal::Applied{batch.key(), digest_of(batch),
                                    errand.response.batch().SerializeAsString()});
}

}  // namespace riposte
