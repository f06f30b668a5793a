// Turns what a journal holds of one room into the contents of blocks, and back.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "journal/block.hpp"
#include "journal/room_metadata.hpp"

namespace riposte::journal {

using Record = std::variant<Header, RoomCheckpoint, Entry>;
using OnRecord = std::function<void(Record)>;

std::string encode(const Header& header);

/// Any thread can call its const functions.
class Codec {
 public:
  /// Ids are stored as this game's names. A name that it lacks is read as an id that no game has.
  explicit Codec(const Game& game = {});
  Codec(Codec&& other) noexcept;
  Codec& operator=(Codec&& other) noexcept;
  ~Codec();

  /// Both are good until the next entry is encoded.
  struct EntryBytes {
    std::string_view whole;
    std::string_view results;  ///< The start of those, which can be decoded alone.
  };
  EntryBytes encode(const Entry& entry);
  [[nodiscard]] std::string encode(const RoomCheckpoint& checkpoint) const;

  [[nodiscard]] std::optional<Results> decode_results(std::string_view bytes) const;
  /// Reads a block of any format up to today's. Says whether it understood all of it.
  [[nodiscard]] bool decode(const Label& label, std::string_view content,
                            const OnRecord& on_record) const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace riposte::journal
