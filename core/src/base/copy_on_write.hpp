// A value that its copies share until one of them changes it. This is how a checkpoint is taken
// without copying a world. Different copies can be used on different threads.
#pragma once

#include <atomic>
#include <concepts>
#include <cstdint>
#include <span>
#include <utility>

namespace riposte {

/// It takes no memory until it is first changed, and reads as a default value until then.
template <class Value>
class CopyOnWrite {
 public:
  using value_type = Value;

  CopyOnWrite() = default;
  CopyOnWrite(const CopyOnWrite& other) : box_(other.box_) {
    if (box_ != nullptr) box_->owners.fetch_add(1, std::memory_order_relaxed);
  }
  CopyOnWrite(CopyOnWrite&& other) noexcept : box_(std::exchange(other.box_, nullptr)) {}
  CopyOnWrite& operator=(CopyOnWrite other) noexcept {
    std::swap(box_, other.box_);
    return *this;
  }
  constexpr ~CopyOnWrite() {
    if (box_ != nullptr && box_->owners.fetch_sub(1, std::memory_order_acq_rel) == 1) delete box_;
  }

  const Value& operator*() const { return box_ != nullptr ? box_->value : blank; }
  const Value* operator->() const { return &**this; }
  /// It has never been changed. One that has may still hold the default value.
  [[nodiscard]] bool untouched() const { return box_ == nullptr; }
  friend bool operator==(const CopyOnWrite& a, const CopyOnWrite& b)
    requires std::equality_comparable<Value>
  {
    return *a == *b;
  }

  [[nodiscard]] bool shared() const {
    return box_ != nullptr && box_->owners.load(std::memory_order_acquire) > 1;
  }
  Value& edit() {
    if (box_ == nullptr || shared()) [[unlikely]]
      replace(**this);
    return box_->value;
  }
  /// Does nothing if the value is unchanged, so a default value still takes no memory.
  void assign(const Value& value) {
    if (value != **this) overwrite() = value;
  }
  /// For a caller that will set all of it: what it holds is unspecified.
  Value& overwrite() {
    if (box_ == nullptr || shared()) [[unlikely]]
      replace(blank);
    return box_->value;
  }

  /// For prefetching: what must be read to reach that many bytes from the start of the value.
  [[nodiscard]] std::span<const char> memory(std::size_t bytes = sizeof(Value)) const {
    return {reinterpret_cast<const char*>(box_),
            box_ == nullptr ? 0 : sizeof(Box) - sizeof(Value) + bytes};
  }

 private:
  struct Box {
    std::atomic<std::uint32_t> owners;
    Value value;
  };

  [[gnu::noinline]] void replace(const Value& value) {
    CopyOnWrite fresh;
    fresh.box_ = new Box{1, value};
    std::swap(box_, fresh.box_);
  }

  static inline const Value blank{};
  Box* box_ = nullptr;
};

}  // namespace riposte
