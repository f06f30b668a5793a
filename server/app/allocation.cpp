// Replaces `operator new`, so that each room's memory is counted. The last bytes of a block name
// the budget that it was charged to, since any thread may free it.
#include <malloc.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <cstring>

#include "ops/memory_budget.hpp"

namespace riposte {
namespace {

struct BlockTrailer {
  MemoryBudget* budget = nullptr;
};

void* allocate_block(std::size_t size, std::size_t alignment) {
  const BlockTrailer trailer{MemoryBudget::current()};
  if (trailer.budget != nullptr) trailer.budget->check(size);
  const std::size_t wanted = std::min(size, SIZE_MAX - sizeof trailer) + sizeof trailer;
  void* block = alignment == 0 ? std::malloc(wanted) : memalign(alignment, wanted);
  if (block == nullptr) throw std::bad_alloc();
  const std::size_t whole = malloc_usable_size(block);
  std::memcpy(static_cast<char*>(block) + whole - sizeof trailer, &trailer, sizeof trailer);
  if (trailer.budget != nullptr) trailer.budget->charge(whole);
  return block;
}

void free_block(void* block) {
  if (block == nullptr) return;
  const std::size_t whole = malloc_usable_size(block);
  BlockTrailer trailer;
  std::memcpy(&trailer, static_cast<char*>(block) + whole - sizeof trailer, sizeof trailer);
  std::free(block);
  if (trailer.budget != nullptr) trailer.budget->release(whole);
}

}  // namespace
}  // namespace riposte

// The standard library's other forms all call these.
void* operator new(std::size_t size) { return riposte::allocate_block(size, 0); }
void* operator new(std::size_t size, std::align_val_t alignment) {
  return riposte::allocate_block(size, static_cast<std::size_t>(alignment));
}
void operator delete(void* block) noexcept { riposte::free_block(block); }
void operator delete(void* block, std::size_t /*size*/) noexcept { riposte::free_block(block); }
void operator delete(void* block, std::align_val_t /*alignment*/) noexcept {
  riposte::free_block(block);
}
void operator delete(void* block, std::size_t /*size*/, std::align_val_t /*alignment*/) noexcept {
  riposte::free_block(block);
}
