// A world's stored bytes, and its hash.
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

/// Of the bytes that would store its present. Its past has been hashed in earlier ticks.
std::uint64_t hash_of(const State& state, const Rules& rules, const Dictionary& dictionary);

}  // namespace riposte::storage
