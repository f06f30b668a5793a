// Walks a message's fields without decoding them, for a reader that needs only some.
#pragma once

#include <string_view>

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/wire_format_lite.h>

namespace riposte::wire {

struct RawField {
  enum class Kind : std::uint8_t { varint, fixed64, bytes, other };

  [[nodiscard]] bool is(int wanted, Kind of_kind) const {
    return field == wanted && kind == of_kind;
  }

  int field = 0;
  Kind kind = Kind::other;
  std::uint64_t number = 0;
  std::string_view bytes;
};

class Reader {
 public:
  explicit Reader(std::string_view message)
      : message_(message),
        in_(reinterpret_cast<const std::uint8_t*>(message.data()),
            static_cast<int>(message.size())) {}

  /// Fails at the end, and at what is not a field.
  [[gnu::always_inline]] bool next(RawField& out) {
    using Format = google::protobuf::internal::WireFormatLite;
    if (position() == message_.size()) return false;
    const std::uint32_t key = in_.ReadTagNoLastTag();
    out = {Format::GetTagFieldNumber(key)};
    switch (Format::GetTagWireType(key)) {
      case Format::WIRETYPE_VARINT:
        out.kind = RawField::Kind::varint;
        broken_ = !in_.ReadVarint64(&out.number);
        break;
      case Format::WIRETYPE_FIXED64:
        out.kind = RawField::Kind::fixed64;
        broken_ = !in_.ReadLittleEndian64(&out.number);
        break;
      case Format::WIRETYPE_LENGTH_DELIMITED: {
        int size = 0;
        out.kind = RawField::Kind::bytes;
        broken_ = !in_.ReadVarintSizeAsInt(&size);
        out.bytes = message_.substr(position(), static_cast<std::size_t>(size));
        broken_ = broken_ || !in_.Skip(size);
        break;
      }
      default: broken_ = !Format::SkipField(&in_, key);
    }
    broken_ |= out.field == 0;
    return !broken_;
  }
  [[nodiscard]] bool broken() const { return broken_; }
  /// Where the next field starts.
  [[nodiscard]] std::size_t position() const {
    return static_cast<std::size_t>(in_.CurrentPosition());
  }

 private:
  std::string_view message_;
  google::protobuf::io::CodedInputStream in_;
  bool broken_ = false;
};

}  // namespace riposte::wire
