#include "journal/block.hpp"

#include <memory>

#include <zstd.h>
#include <boost/crc.hpp>

namespace riposte::journal {
namespace {

constexpr int compression_level = 1;

/// Lowest byte first.
template <class Number>
void append(std::string& out, Number number) {
  for (std::size_t i = 0; i < sizeof number; ++i)
    out += static_cast<char>(static_cast<std::uint64_t>(number) >> (8 * i));
}

template <class Number>
Number take(std::string_view& bytes) {
  std::uint64_t number = 0;
  for (std::size_t i = 0; i < sizeof(Number); ++i)
    number |= std::uint64_t{static_cast<std::uint8_t>(bytes[i])} << (8 * i);
  bytes.remove_prefix(sizeof(Number));
  return static_cast<Number>(number);
}

std::uint32_t checksum_of(std::string_view bytes) {
  boost::crc_32_type crc;
  crc.process_bytes(bytes.data(), bytes.size());
  return crc.checksum();
}

std::string pack(std::string_view content) {
  static thread_local const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(
      ZSTD_createCCtx(), ZSTD_freeCCtx);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, compression_level);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
  std::string frame(ZSTD_compressBound(content.size()), '\0');
  const std::size_t size =
      ZSTD_compress2(context.get(), frame.data(), frame.size(), content.data(), content.size());
  if (ZSTD_isError(size) != 0) throw std::bad_alloc();  // It has room enough for any content.
  frame.resize(size);
  return frame;
}

}  // namespace

void append_block(std::string& out, BlockKind kind, Mark before, std::string_view content,
                  std::uint16_t format) {
  const std::string frame = pack(content);
  std::string label(label_start);
  append(label, format);
  append(label, kind);
  append(label, static_cast<std::uint32_t>(frame.size()));
  append(label, before.tick.count);
  append(label, before.sequence);
  append(label, checksum_of(label));
  out += label + frame;  // At once, so that running out of memory leaves no half of a block.
}

std::optional<Label> read_label(std::string_view bytes) {
  if (bytes.size() < label_size || !bytes.starts_with(label_start)) return std::nullopt;
  const std::uint32_t checksum = checksum_of(bytes.substr(0, label_size - sizeof checksum));
  bytes.remove_prefix(label_start.size());
  const Label label{take<std::uint16_t>(bytes),
                    take<BlockKind>(bytes),
                    take<std::uint32_t>(bytes),
                    {Tick(take<std::int64_t>(bytes)), take<std::uint64_t>(bytes)}};
  return take<std::uint32_t>(bytes) == checksum ? std::optional(label) : std::nullopt;
}

std::optional<std::string> unpack(std::string_view frame) {
  // The size that a damaged frame states could be anything, so the content grows as it comes.
  const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(),
                                                                     ZSTD_freeDCtx);
  std::string content;
  ZSTD_inBuffer in{frame.data(), frame.size(), 0};
  ZSTD_outBuffer out{};
  while (content.size() < max_block_content) {
    content.resize(std::max(content.size() * 2, (frame.size() * 8) + 256));
    out = {content.data(), content.size(), out.pos};
    const std::size_t left = ZSTD_decompressStream(context.get(), &out, &in);
    if (left == 0 && in.pos == in.size) {
      content.resize(out.pos);
      return content;
    }
    if (left == 0 || ZSTD_isError(left) != 0 || out.pos < out.size) break;
  }
  return std::nullopt;
}

}  // namespace riposte::journal
