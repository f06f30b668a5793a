#include "net/lane_port.hpp"

#include <netinet/in.h>
#include <sys/socket.h>

#include <cstring>
#include <thread>

#include "base/prefetch.hpp"
#include "crypto/seal.hpp"
#include "ops/limits.hpp"
#include "ops/metrics.hpp"

namespace riposte {
namespace {

constexpr unsigned batch_size = 64;
/// For a whole tick's updates. The kernel grants at most `net.core.wmem_max` and `rmem_max`.
constexpr int lane_buffer_bytes = 8 << 20;

/// The two ends of a datagram. An answer must leave from the address that the client sent to, which
/// on a machine with several is not always the one that the kernel would choose.
struct Peer {
  void lend_to(msghdr& header) {
    header.msg_name = &address;
    header.msg_namelen = address_size;
    header.msg_control = local.data();
    header.msg_controllen = local_size;
  }

  void learn_from(const msghdr& header) {
    address_size = header.msg_namelen;
    local_size = header.msg_controllen;
    // The routing table is to choose the interface.
    if (const cmsghdr* part = CMSG_FIRSTHDR(&header)) {
      const std::size_t index = part->cmsg_level == IPPROTO_IP
                                    ? offsetof(in_pktinfo, ipi_ifindex)
                                    : offsetof(in6_pktinfo, ipi6_ifindex);
      std::memset(&local.at(CMSG_LEN(index)), 0, sizeof(int));
    }
  }

  [[nodiscard]] bool is(const Peer& other) const {
    return address_size == other.address_size &&
           std::memcmp(&address, &other.address, address_size) == 0;
  }

  sockaddr_in6 address{};
  socklen_t address_size = sizeof address;
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(in6_pktinfo))> local{};
  std::size_t local_size = local.size();
};

/// Of the lane whose id starts those bytes.
std::uint64_t lane_number(std::string_view bytes) {
  static_assert(lane_id_size == sizeof(std::uint64_t));
  std::uint64_t number = 0;
  std::memcpy(&number, bytes.data(), std::min(bytes.size(), sizeof number));
  return number;
}

}  // namespace

struct LanePort::Batch {
  struct Datagram {
    Peer peer;
    std::string bytes;
    iovec part{};
  };

  static Batch& outgoing() {
    static thread_local Batch batch;
    return batch;
  }

  void prepare(unsigned index) {
    Datagram& slot = slots.at(index);
    slot.part = {slot.bytes.data(), slot.bytes.size()};
    headers.at(index) = {{.msg_iov = &slot.part, .msg_iovlen = 1}};
    slot.peer.lend_to(headers.at(index).msg_hdr);
  }

  std::array<Datagram, batch_size> slots;
  std::array<mmsghdr, batch_size> headers{};
  unsigned count = 0;
  int descriptor = -1;
};

struct LanePort::Mailbox {
  explicit Mailbox(std::string_view key) : opener(key) {}

  void take(std::string_view datagram, const Peer& from, Instant now) {
    static thread_local std::string content;
    const Opener::Outcome outcome = opener.open(datagram, content);
    if (outcome == Opener::Outcome::refused) return;
    const std::scoped_lock lock(mutex);
    if (inbox.size() >= max_waiting_datagrams) return;
    const bool moved = outcome == Opener::Outcome::newest && !from.is(peer);
    if (moved) peer = from;
    inbox.add(content, now, moved);
  }

  Opener opener;  ///< Only the port's thread uses it.
  std::mutex mutex;
  Peer peer;
  Inbox inbox;
};

class LanePort::Client final : public DatagramTransport {
 public:
  explicit Client(LanePort& port) : port_(port) {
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

  void prefetch_state() const override {
    prefetch(this);
    sealer_.prefetch_keys();
  }

  void collect(Inbox& inbox) override {
    const std::scoped_lock lock(mailbox_.mutex);
    inbox = mailbox_.inbox;
    mailbox_.inbox.clear();
    peer_ = mailbox_.peer;
  }

  void send(std::string_view content) override {
    Batch& batch = Batch::outgoing();
    if (batch.count == batch_size || batch.descriptor != port_.descriptor_) flush();
    batch.descriptor = port_.descriptor_;
    Batch::Datagram& slot = batch.slots.at(batch.count);
    slot.peer = peer_;
    slot.bytes.clear();
    sealer_.seal(content, slot.bytes);
    metrics::count_bytes(metrics::Traffic::lane_out, slot.bytes.size());
    batch.prepare(batch.count++);
  }

 private:
  LanePort& port_;
  v1::Lane keys_ = new_lane_keys();
  Sealer sealer_{keys_.id(), keys_.server_key()};
  Mailbox mailbox_{keys_.client_key()};
  Peer peer_;
};

LanePort::LanePort(const Strand& strand, const tcp::endpoint& beside)
    : socket_(strand, asio::ip::udp::endpoint(beside.address(), beside.port())),
      descriptor_(socket_.native_handle()),
      incoming_(std::make_unique<Batch>()) {
  socket_.set_option(asio::socket_base::send_buffer_size(lane_buffer_bytes));
  socket_.set_option(asio::socket_base::receive_buffer_size(lane_buffer_bytes));
  const int on = 1;
  const bool six = beside.address().is_v6();
  setsockopt(descriptor_, six ? IPPROTO_IPV6 : IPPROTO_IP, six ? IPV6_RECVPKTINFO : IP_PKTINFO, &on,
             sizeof on);
  for (unsigned i = 0; i < batch_size; ++i) {
    incoming_->slots.at(i).bytes.resize(max_datagram + 1);  // So that a longer one shows as such.
    incoming_->prepare(i);
  }
  await_datagrams();
}

LanePort::~LanePort() = default;

std::unique_ptr<DatagramTransport> LanePort::open_lane() { return std::make_unique<Client>(*this); }

void LanePort::flush() {
  Batch& batch = Batch::outgoing();
  for (unsigned sent = 0; sent < batch.count;) {
    const int taken =
        sendmmsg(batch.descriptor, &batch.headers.at(sent), batch.count - sent, MSG_DONTWAIT);
    sent += static_cast<unsigned>(std::max(taken, 1));  // One that the kernel refuses is lost.
  }
  batch.count = 0;
}

void LanePort::stop_reading() {
  reading_ = false;
  socket_.cancel();
}

void LanePort::await_datagrams() {
  socket_.async_wait(asio::socket_base::wait_read, [this](const ErrorCode& /*cancelled*/) {
    if (!reading_) return;
    read();
    await_datagrams();
  });
}

void LanePort::read() {
  const int count =
      recvmmsg(descriptor_, incoming_->headers.data(), batch_size, MSG_DONTWAIT, nullptr);
  if (count > 0) deliver(static_cast<unsigned>(count));
  // Waking for each datagram would cost more than opening it.
  if (std::cmp_less(count, batch_size)) std::this_thread::sleep_for(std::chrono::milliseconds(1));
}

void LanePort::deliver(unsigned count) {
  const Instant now = std::chrono::steady_clock::now();
  const std::scoped_lock lock(mutex_);
  const auto datagram = [&](unsigned i) {
    return std::string_view(incoming_->slots.at(i).bytes.data(), incoming_->headers.at(i).msg_len);
  };
  // In three passes, so that their waits for memory overlap.
  std::array<Mailbox*, batch_size> mailboxes{};
  for (unsigned i = 0; i < count; ++i) {
    const auto found = mailboxes_.find(lane_number(datagram(i)));
    if (found != mailboxes_.end()) prefetch(mailboxes.at(i) = found->second);
  }
  for (const Mailbox* mailbox : mailboxes) {
    if (mailbox != nullptr) mailbox->opener.prefetch_keys();
  }
  std::size_t bytes = 0;
  for (unsigned i = 0; i < count; ++i) {
    Batch::Datagram& slot = incoming_->slots.at(i);
    slot.peer.learn_from(incoming_->headers.at(i).msg_hdr);
    bytes += datagram(i).size();
    if (Mailbox* mailbox = mailboxes.at(i)) mailbox->take(datagram(i), slot.peer, now);
    slot.peer = {};
    incoming_->prepare(i);
  }
  metrics::count_bytes(metrics::Traffic::lane_in, bytes);
}

}  // namespace riposte
