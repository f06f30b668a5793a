// The few things that are asked of OpenSSL outside tokens and TLS.
#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace riposte {

/// Fit for secrets.
std::string random_bytes(std::size_t count);
/// 32 bytes.
std::string sha256(std::string_view bytes);
/// The time that it takes says nothing of where they differ.
bool same_secret(std::string_view first, std::string_view second);

/// OpenSSL's words for its first waiting error on this thread. It clears them all.
std::string take_openssl_error();

template <auto release>
struct Releasing {
  void operator()(auto* object) const { release(object); }
};

/// Owns one of a C library's objects.
template <class Object, auto release>
using Owned = std::unique_ptr<Object, Releasing<release>>;

inline const unsigned char* bytes_of(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}
inline unsigned char* bytes_in(std::string& text) {
  return reinterpret_cast<unsigned char*>(text.data());
}

}  // namespace riposte
