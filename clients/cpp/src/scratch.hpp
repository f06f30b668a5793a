// A message that lives on the stack, with all of its parts unless it is a large one.
#pragma once

#include <array>

#include <google/protobuf/arena.h>

namespace riposte::client {

template <class Message>
class Scratch {
 public:
  Scratch() {}  // NOLINT(modernize-use-equals-default): the block is not to be zeroed.

  Message& operator*() const { return *message_; }
  Message* operator->() const { return message_; }

 private:
  alignas(8) std::array<char, 16'384> block_;
  google::protobuf::Arena arena_{block_.data(), block_.size()};
  Message* message_ = google::protobuf::Arena::CreateMessage<Message>(&arena_);
};

}  // namespace riposte::client
