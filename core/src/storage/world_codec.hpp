// A world's stored bytes.
#pragma once

#include <string>
#include <string_view>

#include <tl/expected.hpp>

#include "storage/dictionary.hpp"
#include "storage/world_record.hpp"

namespace riposte::storage {

std::string encode(const WorldRecord& world, const Dictionary& dictionary);
/// Reads any format. What it gives is sound.
tl::expected<WorldRecord, Flaw> decode_world(std::string_view bytes, const Game& game,
                                             const Dictionary& dictionary);

}  // namespace riposte::storage
