#include "net/datagram_batch.hpp"

#include <span>

#include "ops/metrics.hpp"

namespace riposte {

std::size_t IncomingBatch::read(int socket) {
  for (std::size_t i = 0; i < used_; ++i) {
    Slot& slot = slots_.at(i);
    slot.part = {slot.bytes.data(), slot.bytes.size()};
    headers_.at(i) = {{.msg_name = &slot.address,
                       .msg_namelen = sizeof slot.address,
                       .msg_iov = &slot.part,
                       .msg_iovlen = 1,
                       .msg_control = slot.control.data(),
                       .msg_controllen = slot.control.size()}};
  }
  used_ = static_cast<std::size_t>(
      std::max(recvmmsg(socket, headers_.data(), capacity, MSG_DONTWAIT, nullptr), 0));
  std::size_t total = 0;
  for (std::size_t i = 0; i < used_; ++i) total += bytes(i).size();
  metrics::count_bytes(metrics::Traffic::lane_in, total);
  return used_;
}

Peer IncomingBatch::peer(std::size_t index) {
  msghdr& header = headers_.at(index).msg_hdr;
  Peer peer{slots_.at(index).address, static_cast<std::uint16_t>(header.msg_namelen)};
  for (cmsghdr* part = CMSG_FIRSTHDR(&header); part != nullptr; part = CMSG_NXTHDR(&header, part)) {
    if (part->cmsg_level == SOL_SOCKET) continue;
    peer.local_size = static_cast<std::uint16_t>(std::min(part->cmsg_len, peer.local.size()));
    std::memcpy(peer.local.data(), part, peer.local_size);
    // The routing table is to choose the interface.
    const std::size_t interface = part->cmsg_level == IPPROTO_IP
                                      ? offsetof(in_pktinfo, ipi_ifindex)
                                      : offsetof(in6_pktinfo, ipi6_ifindex);
    std::memset(&peer.local.at(CMSG_LEN(interface)), 0, sizeof(int));
  }
  return peer;
}

void OutgoingBatch::flush() {
  constexpr std::size_t most_in_call = 64;
  // NOLINTBEGIN(*-member-init): only those in use are set.
  std::array<mmsghdr, most_in_call> headers;
  std::array<iovec, most_in_call> parts;
  // NOLINTEND(*-member-init)
  for (std::span rest(datagrams_); !rest.empty();) {
    const std::size_t count = std::min(rest.size(), most_in_call);
    for (std::size_t i = 0; i < count; ++i) {
      auto& [peer, begin, size] = rest[i];
      parts.at(i) = {&bytes_[begin], size};
      headers.at(i) = {{.msg_name = &peer.address,
                        .msg_namelen = peer.address_size,
                        .msg_iov = &parts.at(i),
                        .msg_iovlen = 1,
                        .msg_control = peer.local.data(),
                        .msg_controllen = peer.local_size}};
    }
    const int sent = sendmmsg(socket_, headers.data(), static_cast<unsigned>(count), MSG_DONTWAIT);
    rest = rest.subspan(static_cast<std::size_t>(std::max(sent, 1)));
  }
  if (!bytes_.empty()) metrics::count_bytes(metrics::Traffic::lane_out, bytes_.size());
  datagrams_.clear();
  bytes_.clear();
}

}  // namespace riposte
