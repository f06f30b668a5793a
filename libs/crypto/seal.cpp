#include "crypto/seal.hpp"

#include <openssl/core_names.h>
#include <openssl/crypto.h>
#include <openssl/evp.h>

#include <array>

#include "base/assert.hpp"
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

}  // namespace

struct Cipher::Contexts {
  /// In place, from an IV of zeros. In CBC the first block then acts as the IV of the rest.
  void run_cbc(unsigned char* blocks, std::size_t size) const {
    constexpr std::array<unsigned char, block_size> zeros{};
    int written = 0;
    RIPOSTE_ASSERT(EVP_CipherInit_ex(cbc.get(), nullptr, nullptr, nullptr, zeros.data(), -1) == 1);
    RIPOSTE_ASSERT(EVP_CipherUpdate(cbc.get(), blocks, &written, blocks, static_cast<int>(size)) ==
                   1);
    RIPOSTE_ASSERT(std::cmp_equal(written, size));
  }

  /// Its first half is the tag.
  [[nodiscard]] auto digest(std::string_view associated, std::string_view blocks) const {
    std::string bits;
    append_big_endian(bits, associated.size() * 8);
    RIPOSTE_ASSERT(EVP_MAC_init(mac.get(), nullptr, 0, nullptr) == 1);
    for (const std::string_view part : {associated, blocks, std::string_view(bits)})
      RIPOSTE_ASSERT(EVP_MAC_update(mac.get(), bytes_of(part), part.size()) == 1);
    std::array<unsigned char, 2 * block_size> whole{};
    std::size_t size = 0;
    RIPOSTE_ASSERT(EVP_MAC_final(mac.get(), whole.data(), &size, whole.size()) == 1);
    return whole;
  }

  Owned<EVP_CIPHER_CTX, EVP_CIPHER_CTX_free> cbc{EVP_CIPHER_CTX_new()};
  Owned<EVP_MAC_CTX, EVP_MAC_CTX_free> mac;
};

Cipher::Cipher(std::string_view key, Use use) : contexts_(std::make_unique<Contexts>()) {
  RIPOSTE_ASSERT(key.size() == lane_key_size);
  const Owned<EVP_MAC, EVP_MAC_free> hmac(EVP_MAC_fetch(nullptr, "HMAC", nullptr));
  contexts_->mac.reset(EVP_MAC_CTX_new(hmac.get()));
  std::string digest = "SHA256";
  const std::array settings{
      OSSL_PARAM_construct_utf8_string(OSSL_MAC_PARAM_DIGEST, digest.data(), 0),
      OSSL_PARAM_construct_end()};
  RIPOSTE_ASSERT(EVP_MAC_init(contexts_->mac.get(), bytes_of(key), block_size, settings.data()) ==
                 1);
  RIPOSTE_ASSERT(EVP_CipherInit_ex(contexts_->cbc.get(), EVP_aes_128_cbc(), nullptr,
                                   bytes_of(key.substr(block_size)), nullptr,
                                   use == Use::sealing ? 1 : 0) == 1);
  EVP_CIPHER_CTX_set_padding(contexts_->cbc.get(), 0);
}

Cipher::Cipher(Cipher&&) noexcept = default;
Cipher& Cipher::operator=(Cipher&&) noexcept = default;
Cipher::~Cipher() = default;

void Cipher::seal(std::string_view associated, std::string_view nonce, std::string_view content,
                  std::string& out) {
  RIPOSTE_ASSERT(nonce.size() == block_size);
  const std::size_t start = out.size();
  const std::size_t padding = block_size - (content.size() % block_size);
  out.append(nonce).append(content).append(padding, static_cast<char>(padding));
  contexts_->run_cbc(bytes_in(out) + start, out.size() - start);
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
