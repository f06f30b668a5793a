#include "net/lane_port.hpp"

#include <thread>

#include "ops/limits.hpp"
#include "ops/memory_budget.hpp"

namespace riposte {
namespace {

/// For a whole tick's updates. The kernel grants at most `net.core.wmem_max` and `rmem_max`.
constexpr int lane_buffer_bytes = 8 << 20;
/// What a million datagrams a second take of that buffer in a millisecond.
constexpr int buffer_for_millisecond = 1 << 20;
constexpr int longest_rest_ms = 4;
constexpr std::chrono::milliseconds fresh_read{1};
constexpr int most_batches_for_room = 8;

/// Of the lane whose id starts those bytes.
std::uint64_t lane_number(std::string_view bytes) {
  static_assert(lane_id_size == sizeof(std::uint64_t));
  std::uint64_t number = 0;
  std::memcpy(&number, bytes.data(), std::min(bytes.size(), sizeof number));
  return number;
}

OutgoingBatch& outgoing() {
  static thread_local OutgoingBatch batch;
  return batch;
}

}  // namespace

struct LanePort::Mailbox {
  explicit Mailbox(std::string_view key) : opener(key) {}

  void take(std::string_view datagram, const Peer& from, Instant arrived) {
    static thread_local std::string content;
    const Opener::Outcome outcome = opener.open(datagram, content);
    if (outcome == Opener::Outcome::refused) return;
    const std::scoped_lock lock(mutex);
    if (inbox.size() >= max_waiting_datagrams) return;
    const bool moves = outcome == Opener::Outcome::newest && !from.is(peer);
    if (moves) peer = from;
    moved |= moves;
    inbox.add(content, arrived, moves);
  }

  Opener opener;
  std::mutex mutex;    ///< Of the rest.
  bool moved = false;  ///< Since it was last collected.
  Inbox inbox;
  Peer peer;
};

class LanePort::Client final : public DatagramTransport {
 public:
  Client(LanePort& port, v1::Lane keys)
      : port_(port),
        sealer_(keys.id(), keys.server_key()),
        mailbox_(keys.client_key()),
        keys_(std::move(keys)) {
    const std::scoped_lock lock(port_.mutex_);
    port_.mailboxes_.emplace(lane_number(keys_.id()), &mailbox_);
  }
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;
  ~Client() override {
    const std::scoped_lock lock(port_.mutex_);
    port_.mailboxes_.erase(lane_number(keys_.id()));
  }

  [[nodiscard]] const v1::Lane& keys() const override { return keys_; }

  void prefetch_keys() const override { sealer_.prefetch_keys(); }
  void prefetch_cipher() const override { sealer_.prefetch_cipher(); }

  void collect(Inbox& inbox) override {
    const std::scoped_lock lock(mailbox_.mutex);
    inbox = mailbox_.inbox;
    mailbox_.inbox.clear();
    if (std::exchange(mailbox_.moved, false)) peer_ = mailbox_.peer;
  }

  void send(std::string_view content) override {
    outgoing().add(port_.descriptor_, peer_, [&](std::string& out) { sealer_.seal(content, out); });
  }

 private:
  // In the order that the base class asks for.
  LanePort& port_;
  Sealer sealer_;
  Peer peer_;
  Mailbox mailbox_;
  v1::Lane keys_;
};

LanePort::LanePort(const Strand& strand, const tcp::endpoint& beside)
    : socket_(strand, asio::ip::udp::endpoint(beside.address(), beside.port())),
      descriptor_(socket_.native_handle()),
      incoming_(std::make_unique<IncomingBatch>()) {
  socket_.set_option(asio::socket_base::send_buffer_size(lane_buffer_bytes));
  socket_.set_option(asio::socket_base::receive_buffer_size(lane_buffer_bytes));
  asio::socket_base::receive_buffer_size granted;
  socket_.get_option(granted);
  rest_ = std::chrono::milliseconds(
      std::clamp(granted.value() / buffer_for_millisecond, 1, longest_rest_ms));
  stamp_arrivals(descriptor_);
  if (beside.address().is_unspecified()) {
    const int on = 1;
    const bool six = beside.address().is_v6();
    setsockopt(descriptor_, six ? IPPROTO_IPV6 : IPPROTO_IP, six ? IPV6_RECVPKTINFO : IP_PKTINFO,
               &on, sizeof on);
  }
  await_datagrams();
}

LanePort::~LanePort() = default;

std::unique_ptr<DatagramTransport> LanePort::open_lane() {
  return std::make_unique<Client>(*this, new_lane_keys());
}

void LanePort::flush() { outgoing().flush(); }

void LanePort::stop_reading() {
  reading_ = false;
  socket_.cancel();
}

void LanePort::await_datagrams() {
  socket_.async_wait(asio::socket_base::wait_read, [this](const ErrorCode& /*cancelled*/) {
    if (!reading_) return;
    std::unique_lock lock(mutex_);
    const bool more = read_batch();
    lock.unlock();
    if (!more) std::this_thread::sleep_for(rest_);
    await_datagrams();
  });
}

void LanePort::catch_up() {
  if (!reading_ || std::chrono::steady_clock::now() - last_read_.load() < fresh_read) return;
  const std::unique_lock lock(mutex_, std::try_to_lock);
  const MemoryBudget::Scope of_no_room(nullptr);
  for (int batches = 0; lock && batches < most_batches_for_room && read_batch();) ++batches;
}

bool LanePort::read_batch() {
  const std::size_t count = incoming_->read(descriptor_);
  const Clocks clocks;
  last_read_ = clocks.steady;
  struct Addressed {
    std::size_t index = 0;
    Mailbox* mailbox = nullptr;
  };
  std::array<Addressed, IncomingBatch::capacity> addressed;
  std::size_t known = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const auto found = mailboxes_.find(lane_number(incoming_->bytes(i)));
    if (found != mailboxes_.end()) addressed.at(known++) = {i, found->second};
  }
  run_pipeline<1>(
      std::span(addressed).first(known), [](Addressed next) { prefetch(next.mailbox); },
      [](Addressed next) { next.mailbox->opener.prefetch_keys(); },
      [](Addressed next) { next.mailbox->opener.prefetch_cipher(); },
      [&](Addressed next) {
        next.mailbox->take(incoming_->bytes(next.index), incoming_->peer(next.index),
                           clocks.instant_of(incoming_->stamp(next.index)));
      });
  return count == IncomingBatch::capacity;
}

}  // namespace riposte
