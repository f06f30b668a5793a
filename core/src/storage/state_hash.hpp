// The hash of a world's present state. Its past has been hashed in earlier ticks.
#pragma once

#include <cstdint>
#include <mutex>
#include <vector>

#include "base/simd_buffer.hpp"
#include "storage/dictionary.hpp"
#include "storage/world_record.hpp"

namespace riposte::storage {

/// What the hash is. It depends on the records alone, so on nothing that lies in memory.
std::uint64_t hash_of(const WorldRecord& world, const Dictionary& dictionary);

/// Gives that hash straight from one world's state. It reads the columns, and of the pools only
/// what has been edited since it last looked. Threads can share it.
class StateHasher {
 public:
  std::uint64_t hash(const State& state, const Dictionary& dictionary);

 private:
  /// What a slot's pooled values add to its entity's digest.
  struct Known {
    std::uint64_t revision = 0;
    std::uint64_t digest = 0;
  };

  std::mutex mutex_;
  std::vector<Known> casters_;
  std::vector<Known> statuses_;
  std::vector<Known> details_;
  SimdBuffer<Slot> edited_;
};

}  // namespace riposte::storage
