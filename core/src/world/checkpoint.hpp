// What a checkpoint holds.
#pragma once

#include <memory>

#include "riposte/world.hpp"
#include "storage/capture.hpp"
#include "storage/dictionary.hpp"

namespace riposte {

struct Checkpoint::Data {
  std::shared_ptr<const Rules> rules;
  std::shared_ptr<const storage::Dictionary> dictionary;
  std::shared_ptr<const Terrain> terrain;
  bool simd = true;
  storage::Snapshot world;
};

}  // namespace riposte
