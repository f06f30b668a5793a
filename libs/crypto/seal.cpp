#include "crypto/seal.hpp"

#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/sha.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/assert.hpp"
#include "base/prefetch.hpp"
#include "crypto/crypto.hpp"

namespace riposte {
namespace {

constexpr std::size_t block_size = 16;
constexpr std::size_t header_size = lane_id_size + 8;
constexpr std::uint64_t replay_window = 64;
static_assert(max_datagram == header_size + block_size + max_datagram_content + 1 + block_size);

void append_big_endian(std::string& out, std::uint64_t number) {
  for (int shift = 56; shift >= 0; shift -= 8) out += static_cast<char>(number >> shift);
}

std::uint64_t from_big_endian(std::string_view bytes) {
  std::uint64_t number = 0;
  for (const char byte : bytes) number = (number << 8U) | static_cast<std::uint8_t>(byte);
  return number;
}

// OpenSSL 3 deprecates SHA-256's own functions, but those that replace them allocate to copy a
// state.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

/// HMAC-SHA256, as in RFC 2104, with the states after its two pads worked out once.
class Authenticator {
 public:
  using Digest = std::array<unsigned char, SHA256_DIGEST_LENGTH>;

  /// The key is no longer than a block.
  explicit Authenticator(std::string_view key)
      : inner_(after_pad(key, 0x36)), outer_(after_pad(key, 0x5C)) {}
  Authenticator(const Authenticator&) = delete;
  Authenticator& operator=(const Authenticator&) = delete;
  ~Authenticator() {
    OPENSSL_cleanse(&inner_, sizeof inner_);
    OPENSSL_cleanse(&outer_, sizeof outer_);
  }

  [[nodiscard]] Digest digest(std::initializer_list<std::string_view> parts) const {
    Digest digest{};
    SHA256_CTX state = inner_;
    for (const std::string_view part : parts) SHA256_Update(&state, part.data(), part.size());
    SHA256_Final(digest.data(), &state);
    state = outer_;
    SHA256_Update(&state, digest.data(), digest.size());
    SHA256_Final(digest.data(), &state);
    return digest;
  }

 private:
  static SHA256_CTX after_pad(std::string_view key, unsigned char pad) {
    std::array<unsigned char, SHA256_CBLOCK> block{};
    std::ranges::copy(key, block.begin());
    for (unsigned char& byte : block) byte ^= pad;
    SHA256_CTX state{};
    SHA256_Init(&state);
    SHA256_Update(&state, block.data(), block.size());
    OPENSSL_cleanse(block.data(), block.size());
    return state;
  }

  SHA256_CTX inner_;
  SHA256_CTX outer_;
};

#pragma GCC diagnostic pop

}  // namespace

struct Cipher::Contexts {
  /// In place. The cipher is set up only once, so the chain goes on from the last call's. Only the
  /// first block depends on that, and it acts as the IV of the rest.
  void run_cbc(unsigned char* blocks, std::size_t size) const {
    int written = 0;
    RIPOSTE_ASSERT(EVP_CipherUpdate(cbc.get(), blocks, &written, blocks, static_cast<int>(size)) ==
                   1);
    RIPOSTE_ASSERT(std::cmp_equal(written, size));
  }

  /// Its first half is the tag.
  [[nodiscard]] auto digest(std::string_view associated, std::string_view blocks) const {
    std::string bits;
    append_big_endian(bits, associated.size() * 8);
    return authenticator.digest({associated, blocks, bits});
  }

  Authenticator authenticator;
  Owned<EVP_CIPHER_CTX, EVP_CIPHER_CTX_free> cbc{EVP_CIPHER_CTX_new()};
  std::array<unsigned char, block_size> chain{};  ///< The last block that was enciphered.
};

Cipher::Cipher(std::string_view key, Use use)
    : contexts_(new Contexts{Authenticator(key.substr(0, block_size))}) {
  RIPOSTE_ASSERT(key.size() == lane_key_size);
  RIPOSTE_ASSERT(EVP_CipherInit_ex(contexts_->cbc.get(), EVP_aes_128_cbc(), nullptr,
                                   bytes_of(key.substr(block_size)), contexts_->chain.data(),
                                   use == Use::sealing ? 1 : 0) == 1);
  EVP_CIPHER_CTX_set_padding(contexts_->cbc.get(), 0);
}

Cipher::Cipher(Cipher&&) noexcept = default;
Cipher& Cipher::operator=(Cipher&&) noexcept = default;
Cipher::~Cipher() = default;

void Cipher::prefetch_keys() const { prefetch(contexts_.get()); }

void Cipher::prefetch_cipher() const {
  // OpenSSL hides its context's size, and where the round keys are. They are allocated just after
  // it, and most often lie there.
  constexpr std::size_t lines = 11;
  prefetch_lines(contexts_->cbc.get(), lines);
}

void Cipher::seal(std::string_view associated, std::string_view nonce, std::string_view content,
                  std::string& out) {
  RIPOSTE_ASSERT(nonce.size() == block_size);
  const std::size_t start = out.size();
  const std::size_t padding = block_size - (content.size() % block_size);
  out.append(nonce).append(content).append(padding, static_cast<char>(padding));
  unsigned char* const blocks = bytes_in(out) + start;
  const std::size_t size = out.size() - start;
  // This undoes the chain, so that the IV is the nonce enciphered.
  for (std::size_t i = 0; i < block_size; ++i) blocks[i] ^= contexts_->chain[i];
  contexts_->run_cbc(blocks, size);
  std::copy_n(blocks + size - block_size, block_size, contexts_->chain.begin());
  const auto digest = contexts_->digest(associated, std::string_view(out).substr(start));
  out.append(reinterpret_cast<const char*>(digest.data()), block_size);
}

bool Cipher::open(std::string_view associated, std::string_view sealed, std::string& content) {
  if (sealed.size() < 3 * block_size || sealed.size() % block_size != 0) return false;
  const std::string_view blocks = sealed.substr(0, sealed.size() - block_size);
  const auto digest = contexts_->digest(associated, blocks);
  if (CRYPTO_memcmp(digest.data(), &sealed[blocks.size()], block_size) != 0) return false;
  content = blocks;
  contexts_->run_cbc(bytes_in(content), content.size());
  const auto padding = static_cast<std::uint8_t>(content.back());
  if (padding == 0 || padding > block_size) return false;
  content.resize(content.size() - padding);
  content.erase(0, block_size);
  return true;
}

void Sealer::seal(std::string_view content, std::string& out) {
  RIPOSTE_ASSERT(content.size() <= max_datagram_content);
  static thread_local std::string header;
  header = lane_;
  append_big_endian(header, ++counter_);
  cipher_.seal(header, header, content, out += header);
}

Opener::Outcome Opener::open(std::string_view datagram, std::string& content) {
  if (datagram.size() < header_size || datagram.size() > max_datagram) return Outcome::refused;
  const std::uint64_t counter = from_big_endian(datagram.substr(lane_id_size, 8));
  const std::uint64_t age = newest_ - counter;
  if (counter <= newest_ && (age >= replay_window || ((opened_ >> age) & 1U) != 0))
    return Outcome::refused;
  if (!cipher_.open(datagram.substr(0, header_size), datagram.substr(header_size), content))
    return Outcome::refused;
  if (counter < newest_) {
    opened_ |= std::uint64_t{1} << age;
    return Outcome::overtaken;
  }
  opened_ = (counter - newest_ < replay_window ? opened_ << (counter - newest_) : 0) | 1U;
  newest_ = counter;
  return Outcome::newest;
}

}  // namespace riposte
