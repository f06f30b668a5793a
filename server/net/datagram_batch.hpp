// Reads and writes a UDP socket, many datagrams to a system call.
#pragma once

#include <netinet/in.h>

#include <array>
#include <string>
#include <vector>

#include "crypto/seal.hpp"
#include "net/arrival.hpp"

namespace riposte {

/// The two ends of a datagram. An answer must leave from the address that the client sent to, which
/// on a machine with several is not always the one that the kernel would choose.
struct Peer {
  [[nodiscard]] bool is(const Peer& other) const {
    return address_size == other.address_size &&
           std::memcmp(&address, &other.address, address_size) == 0;
  }

  sockaddr_in6 address{};
  std::uint16_t address_size = 0;
  std::uint16_t local_size = 0;  ///< 0 if the socket is bound to one address.
  /// As a control message.
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(in6_pktinfo))> local{};
};

class IncomingBatch {
 public:
  static constexpr std::size_t capacity = 64;

  /// In place of what it held. It does not wait, and gives how many it read.
  std::size_t read(int socket);

  [[nodiscard]] std::string_view bytes(std::size_t index) const {
    return {slots_.at(index).bytes.data(), headers_.at(index).msg_len};
  }
  [[nodiscard]] Peer peer(std::size_t index);
  [[nodiscard]] ArrivalStamp stamp(std::size_t index) const {
    return stamp_of(headers_.at(index).msg_hdr);
  }

 private:
  struct Slot {
    iovec part{};
    sockaddr_in6 address{};
    alignas(cmsghdr) std::array<char, arrival_stamp_space + sizeof(Peer::local)> control{};
    std::array<char, max_datagram + 1> bytes{};  ///< So that a longer one shows as such.
  };

  std::array<mmsghdr, capacity> headers_{};
  std::array<Slot, capacity> slots_;
  std::size_t used_ = capacity;  ///< How many headers must be set again.
};

class OutgoingBatch {
 public:
  /// `write` appends the datagram to a string. It goes with the next flush, if not sooner.
  void add(int socket, const Peer& peer, const auto& write) {
    if (datagrams_.size() == capacity || socket != socket_) flush();
    socket_ = socket;
    const std::size_t begin = bytes_.size();
    write(bytes_);
    datagrams_.push_back({peer, begin, bytes_.size() - begin});
  }
  /// One that the kernel refuses is lost.
  void flush();

 private:
  /// The kernel's work pushes a room's snapshot out of the caches, so it is put off.
  static constexpr std::size_t capacity = 256;

  struct Datagram {
    Peer peer;
    std::size_t begin = 0;
    std::size_t size = 0;
  };

  int socket_ = -1;
  std::string bytes_;
  std::vector<Datagram> datagrams_;
};

}  // namespace riposte
