// Writes down what a session on a lane is sent, with each update that it applies framed as on a
// stream. So the files have lost ticks, old baselines and repeated events, yet need no keys.
#pragma once

#include <nlohmann/json.hpp>

#include "support/test_room.hpp"
#include "text/base64.hpp"
#include "wire/framing.hpp"

namespace riposte::test {

using VectorLine = nlohmann::ordered_json;

inline VectorLine json_of(Pose pose) {
  return {pose.at.x.count, pose.at.y.count, pose.at.z.count, pose.yaw.count};
}

class VectorRecorder : public client::Endpoint {
 public:
  VectorRecorder(client::Join join, std::function<void(VectorLine)> write)
      : session(std::move(join), {.on_tick = [this] { ++updates_; }}), write_(std::move(write)) {}

  void open(client::Carrier carrier) override { session.open(std::move(carrier)); }
  void receive(std::string_view bytes) override {
    write_({{"receive", to_base64(bytes)}});
    session.receive(bytes);
  }
  void receive_datagram(std::string_view datagram) override {
    const int before = updates_;
    session.receive_datagram(datagram);
    std::string content;
    v1::ServerDatagram opened;
    Opener(key).open(datagram, content);
    if (updates_ == before || !wire::parse(content, opened)) return;
    v1::ServerMessage message;
    *message.mutable_update() = opened.update();
    content.clear();
    wire::append_frame(content, message);
    write_({{"receive", to_base64(content)}});
  }
  std::optional<Duration> lose(client::Ending ending) override {
    return session.lose(std::move(ending));
  }
  void leave() override {}
  [[nodiscard]] const std::optional<client::Ending>& ending() const override {
    return session.ending();
  }

  client::Session session;
  std::string key;

 private:
  std::function<void(VectorLine)> write_;
  int updates_ = 0;
};

}  // namespace riposte::test
