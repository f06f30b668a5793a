// Seals and opens a lane's datagrams with A128CBC-HS256, as in RFC 7518, section 5.2.3.
//
// A datagram is the lane's id, a counter, the IV, the ciphertext and the tag. The id and the
// counter are the associated data.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace riposte {

inline constexpr std::size_t lane_id_size = 8;
inline constexpr std::size_t lane_key_size = 32;
/// With its headers, it passes any path that IPv6 can use.
inline constexpr std::size_t max_datagram = 1184;
inline constexpr std::size_t max_datagram_content = 1135;

/// One key, made ready for one direction.
class Cipher {
 public:
  enum class Use : std::uint8_t { sealing, opening };

  Cipher(std::string_view key, Use use);
  Cipher(Cipher&& other) noexcept;
  Cipher& operator=(Cipher&& other) noexcept;
  ~Cipher();

  /// Appends the IV, the ciphertext and the tag. The IV is the `nonce` enciphered, as in appendix C
  /// of NIST SP 800-38A, so each must be 16 bytes that the key has never been given before.
  void seal(std::string_view associated, std::string_view nonce, std::string_view content,
            std::string& out);
  [[nodiscard]] bool open(std::string_view associated, std::string_view sealed,
                          std::string& content);
  /// Starts to load its keys.
  void prefetch_keys() const;
  /// Reads what that loads.
  void prefetch_cipher() const;

 private:
  struct Contexts;
  std::unique_ptr<Contexts> contexts_;
};

class Sealer {
 public:
  Sealer(std::string_view lane, std::string_view key)
      : lane_(lane), cipher_(key, Cipher::Use::sealing) {}

  /// Appends the datagram.
  void seal(std::string_view content, std::string& out);
  void prefetch_keys() const { cipher_.prefetch_keys(); }
  void prefetch_cipher() const { cipher_.prefetch_cipher(); }

 private:
  std::string lane_;
  Cipher cipher_;
  std::uint64_t counter_ = 0;
};

class Opener {
 public:
  enum class Outcome : std::uint8_t {
    refused,  ///< It is forged, damaged, repeated or too old.
    overtaken,
    newest,
  };

  explicit Opener(std::string_view key) : cipher_(key, Cipher::Use::opening) {}

  Outcome open(std::string_view datagram, std::string& content);
  void prefetch_keys() const { cipher_.prefetch_keys(); }
  void prefetch_cipher() const { cipher_.prefetch_cipher(); }

 private:
  Cipher cipher_;
  std::uint64_t newest_ = 0;
  std::uint64_t opened_ = 1;  ///< A bit for the newest counter, and for each of the 63 before it.
};

}  // namespace riposte
