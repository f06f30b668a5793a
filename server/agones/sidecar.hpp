// Speaks HTTP to the Agones sidecar, on loopback. Each call blocks its thread.
#pragma once

#include <chrono>
#include <functional>
#include <stop_token>
#include <string>
#include <string_view>

#include <tl/expected.hpp>

namespace riposte::agones {

class Sidecar {
 public:
  using Outcome = tl::expected<void, std::string>;

  explicit Sidecar(std::uint16_t port) : port_(port) {}

  /// It gives up after two seconds.
  [[nodiscard]] Outcome call(std::string_view method, std::string_view path,
                             std::string_view json = "{}") const;
  /// Passes on each line of the answer, until that ends or it is stopped.
  [[nodiscard]] Outcome watch(std::string_view path, const std::stop_token& stop,
                              const std::function<void(std::string_view line)>& take) const;

 private:
  std::uint16_t port_;
};

}  // namespace riposte::agones
