// What a player can send.
#include <google/protobuf/text_format.h>

#include "base/assert.hpp"
#include "fuzz/targets.hpp"
#include "support/test_room.hpp"
#include "text/base64.hpp"
#include "transport/websocket.hpp"

namespace riposte::fuzz {
namespace {

template <class Message>
std::string encoded(const std::string& text) {
  Message message;
  const bool parsed = google::protobuf::TextFormat::ParseFromString(text, &message);
  RIPOSTE_ASSERT(parsed);
  return message.SerializeAsString();
}

std::string framed(std::string_view message) {
  std::string frame;
  wire::append_varint(frame, message.size());
  return frame.append(message);
}

/// Every kind of input, with each of a game's first skills.
Inputs sample_inputs() {
  Inputs inputs{"walk: 9000 stride: true acknowledged: 1",
                "face: 100 guard: true",
                "route { waypoints { x: 500 z: 500 } }",
                "attack: 2",
                "claim { at { x: 100 } yaw: 5 }",
                "stand {} cancel: true guard: false message: 'hi'"};
  for (const char* skill : {"0", "1", "2", "3", "4", "5"}) {
    for (const char* aim : {"yaw: 0", "unit: 2", "point { z: 900 }"})
      inputs.push_back(std::string("cast { shown { tick: 2 } skill: ") + skill + " " + aim +
                       "} hits { targets: 2 shown { tick: 2 } }");
  }
  for (std::size_t i = 0; i < inputs.size(); ++i)
    inputs[i] += " sequence: " + std::to_string(i + 1);
  return inputs;
}

/// For each game, the inputs wrapped in that.
template <class Message>
Inputs sample_matches(const std::string& before, const std::string& after) {
  Inputs parts{""};
  for (const std::string& input : sample_inputs())
    parts.push_back(encoded<Message>(std::string(before).append(input).append(after)));
  Inputs matches;
  for (; parts[0].size() < game_count; parts[0] += ' ') matches.push_back(joined(parts));
  return matches;
}

/// Whatever the other sends, the bystander plays on.
struct Match {
  explicit Match(std::string_view choice) : harness(game_for(choice)) { harness.lanes = true; }
  Match(const Match&) = delete;
  Match& operator=(const Match&) = delete;
  ~Match() {
    RIPOSTE_ASSERT(bystander.session.joined());
    RIPOSTE_ASSERT(bystander.session.tick() == harness.room().world().tick());
  }

  test::TestRoom harness;
  test::Player& bystander = harness.join({});
};

Inputs messages_in(const std::vector<std::string_view>& pieces) {
  wire::Deframer deframer(wire::max_client_message);
  Inputs found;
  for (const std::string_view piece : pieces) {
    deframer.feed(piece);
    while (const auto message = deframer.next()) found.emplace_back(*message);
  }
  return found;
}

void run_frames(std::string_view input) {
  const auto pieces = parts_of(input);
  std::string whole;
  for (const std::string_view piece : pieces) whole += piece;
  const Inputs found = messages_in(pieces);
  RIPOSTE_ASSERT(found == messages_in({whole}));
  for (const std::string& message : found) {
    if (const auto join_request = read_hello(message))
      static_cast<void>(spawn_request_of(*join_request, *game_for("")));
  }

  WebSocket socket(WebSocket::Pages::local);
  std::string plain;
  std::string answers;
  for (const std::string_view piece : pieces) {
    if (!socket.receive(piece, plain, answers)) break;
  }
  RIPOSTE_ASSERT(plain.size() <= whole.size());
}

Inputs frame_seeds() {
  const std::string hello = framed(encoded<v1::ClientMessage>(
      "hello { protocol_version: 1 name: 'ann' room: 'r' team: 'red' archetype: 'mage' }"));
  WebSocket client("localhost:7778");
  WebSocket server(WebSocket::Pages::local);
  std::string plain;
  std::string request;
  std::string answer;
  std::string frames;
  RIPOSTE_ASSERT(client.receive("", plain, request) && server.receive(request, plain, answer) &&
                 client.receive(answer, plain, frames));
  client.send(hello, frames);
  client.close(frames);
  return {joined({hello.substr(0, 5), hello.substr(5) + hello}), joined({request, frames})};
}

void run_messages(std::string_view input) {
  const auto parts = parts_of(input);
  Match match(parts[0]);
  const test::Player& sender = match.harness.join({});
  for (const std::string_view message : std::span(parts).subspan(1)) {
    match.harness.send(sender, framed(message));
    match.harness.step(static_cast<std::int64_t>(message.size() % 3));
  }
  match.harness.step(5);
}

void run_datagrams(std::string_view input) {
  const auto parts = parts_of(input);
  Match match(parts[0]);
  const test::Player& sender = match.harness.join({});
  test::DatagramChannel& channel = *sender.pipe->channel;
  Sealer sealer(channel.keys.id(), channel.keys.client_key());
  Opener opener(channel.keys.client_key());
  match.harness.step(3);
  for (const std::string_view part : std::span(parts).subspan(1)) {
    const std::string_view content = part.substr(0, max_datagram_content);
    std::string sealed;
    std::string opened;
    sealer.seal(content, sealed);
    RIPOSTE_ASSERT(opener.open(part, opened) == Opener::Outcome::refused);
    RIPOSTE_ASSERT(opener.open(sealed, opened) == Opener::Outcome::newest && opened == content);
    channel.up.add(opened, match.harness.now(), part.size() % 16 == 0);
    match.harness.step(static_cast<std::int64_t>(part.size() % 3));
  }
  match.harness.step(5);
}

void run_tokens(std::string_view input) {
  static const std::array keys{TokenKey::parse(std::string(32, 'k')).value()};
  RIPOSTE_ASSERT(!check_token(input, keys, 1000));
  // No fuzzer guesses a signature, so its header and claims are signed for it.
  const auto parts = parts_of(input);
  const std::string text = to_base64_url(parts.front()) + "." + to_base64_url(parts.back());
  v1::ClientMessage message;
  message.mutable_hello()->set_protocol_version(1);
  message.mutable_hello()->set_token(text + "." + to_base64_url(keys[0].sign(text)));
  if (const auto join_request = read_hello(message.SerializeAsString(), keys, 1000)) {
    RIPOSTE_ASSERT(join_request->vouched && !join_request->player.empty());
    static_cast<void>(spawn_request_of(*join_request, *game_for("")));
  }
}

Inputs token_seeds() {
  return {mint_token({.player = "ann", .room = "r", .expires = 2000},
                     TokenKey::parse(std::string(32, 'x')).value()),
          joined({R"({"alg":"HS256","typ":"JWT"})",
                  R"({"sub":"ann","room":"r","exp":2000,"nbf":1,"iat":1,"aud":["riposte"],)"
                  R"("name":"Ann","team":"red","archetype":"mage","attributes":{"speed":8}})"})};
}

}  // namespace

Target frames() { return {"frames", run_frames, frame_seeds}; }
Target tokens() { return {"tokens", run_tokens, token_seeds}; }

Target messages() {
  return {"messages", run_messages,
          [] { return sample_matches<v1::ClientMessage>("input {", "}"); }};
}

Target datagrams() {
  return {"datagrams", run_datagrams,
          [] { return sample_matches<v1::ClientDatagram>("serial: 2 inputs {", "}"); }};
}

}  // namespace riposte::fuzz
