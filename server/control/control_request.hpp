// One of a backend's requests, on its way from thread to thread until it has its response.
#pragma once

#include <google/protobuf/arena.h>

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "game_file/lookup.hpp"
#include "game_file/served_game.hpp"
#include "riposte/v1/control.pb.h"

namespace riposte {

struct Problem {
  std::string code = "invalid";
  std::string field;
  std::string text;  ///< It reads on from the field's name, if there is one.
  Hint hint;         ///< Can be empty.

  /// The same problem, as seen from outside that part.
  [[nodiscard]] Problem within(const std::string& part) const {
    return {code, field.empty() ? part : part + "." + field, text, hint};
  }
  [[nodiscard]] std::string text_with_hint() const { return UnknownName{text, hint}.with_hint(); }
  void write(v1::Error& error, bool with_hint = true) const {
    error.set_code(code);
    error.set_field(field);
    error.set_message((field.empty() ? "" : field + ": ") + (with_hint ? text_with_hint() : text));
  }
};

/// One thread at a time has it.
class ControlRequest : public std::enable_shared_from_this<ControlRequest> {
  google::protobuf::Arena arena_;

 public:
  using Next = std::function<void(const std::shared_ptr<ControlRequest>&)>;

  /// Hands it on to whoever asked last. The caller must not touch it afterwards.
  void finish() {
    const Next next = std::move(returns_.back());
    returns_.pop_back();
    next(shared_from_this());
  }
  void fail(const Problem& problem) {
    problem.write(*response.mutable_error());
    finish();
  }
  /// For an item, in its room's tick. The first few get their hints from `add_hints`, which comes
  /// afterwards on another thread.
  void refuse_item(const Problem& problem, v1::ItemAnswer& answer) {
    answer.set_ok(false);
    problem.write(*answer.mutable_error(), false);
    if (problem.hint && hints_.size() < most_hints)
      hints_.emplace_back(answer.mutable_error(), problem.hint);
  }
  void add_hints() {
    for (const auto& [error, hint] : std::exchange(hints_, {}))
      error->set_message(UnknownName{error->message(), hint}.with_hint());
  }
  /// About how much memory its messages take.
  [[nodiscard]] std::size_t size() const { return arena_.SpaceAllocated(); }
  /// Says where the next `finish` hands it.
  void return_to(Next next) { returns_.push_back(std::move(next)); }

  v1::Request& request = *google::protobuf::Arena::CreateMessage<v1::Request>(&arena_);
  v1::Response& response = *google::protobuf::Arena::CreateMessage<v1::Response>(&arena_);
  /// The response waits until that result of its room is on the disk.
  std::uint64_t safe_after = 0;
  /// For a reload, the one to move to. For a batch, the one that its hints read.
  ServedGame game;

 private:
  static constexpr std::size_t most_hints = 8;

  std::vector<Next> returns_;
  std::vector<std::pair<v1::Error*, Hint>> hints_;
};

using ControlRequestPtr = std::shared_ptr<ControlRequest>;

inline Problem room_is_closed() { return {"closed", "room", "has closed"}; }
inline Problem room_has_failed(const std::string& reason) {
  return {"closed", "room", "has failed: " + reason};
}
inline constexpr int max_batch_items = 100'000;
inline Problem too_many_items() { return {"too_large", "items", "must be at most 100,000"}; }
inline Problem room_is_stalled() {
  return {"unavailable", "room", "waits for the journal's disk, and has not applied the batch"};
}
inline Problem room_is_frozen() {
  return {"conflict", "room",
          "is frozen for a move to another server; unpause it to let it go on here"};
}
inline Problem server_is_stopping() { return {"unavailable", "", "the server is stopping"}; }

}  // namespace riposte
