// A segment is a run of blocks. Each is a label, in a frame that zstd skips, and one zstd frame.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "journal/entry.hpp"

namespace riposte::journal {

enum class BlockKind : std::uint16_t {
  header,
  checkpoint,
  checkpoint_after_gap,
  entries,
  checkpoint_after_rollback
};

struct Label {
  std::uint16_t format = format_version;
  BlockKind kind{};
  std::uint32_t size = 0;  ///< Of the frame after it.
  Mark before;
};

inline constexpr std::size_t label_size = 36;
inline constexpr std::string_view label_start{"\x5A\x2A\x4D\x18\x1C\0\0\0", 8};
inline constexpr std::size_t max_block_content = std::size_t{1} << 31U;

void append_block(std::string& out, BlockKind kind, Mark before, std::string_view content,
                  std::uint16_t format = format_version);

// These two are empty unless the checksum holds.

std::optional<Label> read_label(std::string_view bytes);
std::optional<std::string> unpack(std::string_view frame);

}  // namespace riposte::journal
