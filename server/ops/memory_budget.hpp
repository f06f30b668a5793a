// Counts the memory that a room holds. The `riposte` program's `operator new` charges each
// allocation to the budget that its thread is working under. In any other program, nothing is
// counted.
#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <new>
#include <utility>

namespace riposte {

struct OverBudget : std::bad_alloc {
  [[nodiscard]] const char* what() const noexcept override { return "over the memory budget"; }
};

/// Any thread can call it.
class MemoryBudget {
 public:
  /// While it lasts, this thread works under that budget, or if it is null under none.
  class Scope {
   public:
    explicit Scope(MemoryBudget* budget) : outer_(std::exchange(of_thread(), budget)) {}
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope() { of_thread() = outer_; }

   private:
    MemoryBudget* outer_;
  };

  /// It outlives the pointer for as long as any memory is charged to it.
  static std::shared_ptr<MemoryBudget> create(std::size_t limit) {
    return {new MemoryBudget(limit), [](MemoryBudget* budget) { budget->release(owner_share); }};
  }
  static MemoryBudget* current() { return of_thread(); }

  [[nodiscard]] std::size_t limit() const { return limit_; }
  [[nodiscard]] std::size_t held() const { return held_.load(std::memory_order_relaxed); }

  /// Throws rather than let a large allocation pass the limit. Small ones are always allowed, since
  /// code that must not throw makes some, so the owner has to compare `held` with the limit too.
  void check(std::size_t bytes) const {
    if (bytes >= least_refused && (bytes > limit_ || held() > limit_ - bytes)) throw OverBudget();
  }
  void charge(std::size_t bytes) { held_.fetch_add(bytes, std::memory_order_relaxed); }
  void release(std::size_t bytes) {
    if (held_.fetch_sub(bytes, std::memory_order_acq_rel) == bytes) delete this;
  }

 private:
  static constexpr std::size_t least_refused = std::size_t{64} << 10U;
  static constexpr std::size_t owner_share = 1;

  static MemoryBudget*& of_thread() {
    static thread_local MemoryBudget* budget = nullptr;
    return budget;
  }

  explicit MemoryBudget(std::size_t limit) : limit_(limit) {}
  ~MemoryBudget() = default;

  std::size_t limit_;
  std::atomic<std::size_t> held_ = owner_share;
};

}  // namespace riposte
