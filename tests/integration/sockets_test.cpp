#include <gmock/gmock.h>

#include <boost/asio/ip/udp.hpp>
#include <boost/asio/local/connect_pair.hpp>
#include <boost/asio/local/stream_protocol.hpp>
#include <deque>
#include <numeric>
#include <thread>

#include "net/lane_port.hpp"
#include "net/stream_poller.hpp"

namespace riposte::test {
namespace {

using namespace std::chrono_literals;
using ::testing::ElementsAre;
using ::testing::ElementsAreArray;
using ::testing::IsEmpty;

struct SocketPair {
  explicit SocketPair(asio::io_context& context) : near(context), far(context) {
    asio::local::connect_pair(near, far);
  }

  asio::local::stream_protocol::socket near;
  asio::local::stream_protocol::socket far;
};

TEST(StreamPoller, NamesAllThatHaveBytesOrHaveEndedHoweverMany) {
  asio::io_context context;
  StreamPoller poller;
  EXPECT_THAT(poller.readable(), IsEmpty());
  std::deque<SocketPair> pairs;
  for (std::uint64_t name = 0; name < 200; ++name)
    ASSERT_TRUE(poller.watch(pairs.emplace_back(context).near.native_handle(), name));
  EXPECT_THAT(poller.readable(), IsEmpty());

  pairs[70].far.send(asio::buffer("a", 1));
  pairs[3].far.close();
  EXPECT_THAT(poller.readable(), ElementsAre(3, 70));
  pairs[3].near.close();
  EXPECT_THAT(poller.readable(), ElementsAre(70));

  std::vector<std::uint64_t> rest(196);
  std::iota(rest.begin(), rest.end(), 4);
  for (const std::uint64_t name : rest) pairs[name].far.send(asio::buffer("b", 1));
  EXPECT_THAT(poller.readable(), ElementsAreArray(rest));
}

/// Its own thread never runs.
class RestingLanePort : public ::testing::Test {
 protected:
  void send(std::string_view content) {
    std::string datagram;
    sealer.seal(content, datagram);
    client.send_to(asio::buffer(datagram), {address.address(), address.port()});
  }

  /// With when each came.
  std::vector<std::pair<std::string, Instant>> catch_up() {
    std::this_thread::sleep_for(20ms);
    port.catch_up();
    Inbox inbox;
    lane->collect(inbox);
    std::vector<std::pair<std::string, Instant>> all;
    EXPECT_FALSE(inbox.find_first([&](std::string_view content, Instant time, bool /*moved*/) {
      all.emplace_back(content, time);
      return false;
    }));
    return all;
  }

  tcp::endpoint free_address() {
    const asio::ip::udp::socket any(context, {asio::ip::address_v4::loopback(), 0});
    return {asio::ip::address_v4::loopback(), any.local_endpoint().port()};
  }

  asio::io_context context;
  asio::ip::udp::socket client{context, {asio::ip::address_v4::loopback(), 0}};
  tcp::endpoint address = free_address();
  LanePort port{Strand(context.get_executor()), address};
  std::unique_ptr<DatagramTransport> lane = port.open_lane();
  Sealer sealer{lane->keys().id(), lane->keys().client_key()};
};

TEST_F(RestingLanePort, GivesARoomWhatHasComeWithTheTimeThatItCame) {
  // The kernel starts to stamp a little after it is first asked to.
  for (int tries = 0; tries < 500; ++tries) {
    const Instant before = std::chrono::steady_clock::now();
    send("input");
    const Instant after = std::chrono::steady_clock::now();
    const auto came = catch_up();
    ASSERT_THAT(came, ElementsAre(::testing::Key("input")));
    if (came[0].second > before - 5ms && came[0].second < after + 5ms) return;
  }
  FAIL() << "each was stamped when it was read";
}

TEST_F(RestingLanePort, ReadsNothingOnceItHasStopped) {
  send("first");
  EXPECT_THAT(catch_up(), ElementsAre(::testing::Key("first")));
  port.stop_reading();
  send("second");
  EXPECT_THAT(catch_up(), IsEmpty());
}

}  // namespace
}  // namespace riposte::test
