// Runs the real programs.
#pragma once

#include <sys/types.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "support/files.hpp"

namespace riposte::test {

using Words = std::vector<std::string>;

/// Asks again and again. The time allowed is only there to end a test that has hung.
[[nodiscard]] bool eventually(const std::function<bool()>& holds);

/// Killed if it is still running when the test ends.
class Process {
 public:
  explicit Process(Words command, std::string_view input = "");
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  [[nodiscard]] pid_t id() const { return id_; }
  void signal(int number) const;
  [[nodiscard]] bool running();
  /// The exit status, or 128 plus the signal that killed it.
  int wait();

  [[nodiscard]] std::string out() const { return contents_of(folder_ / "out"); }
  [[nodiscard]] std::string err() const { return contents_of(folder_ / "err"); }

 private:
  Folder folder_;
  pid_t id_ = 0;
  std::optional<int> status_;
};

Words riposte(const Words& arguments);
Words riposte_sim(const Words& arguments);

/// `riposte serve` on a free port of the loopback interface. A test fails unless it stops cleanly.
class Server : public Process {
 public:
  /// `shell` runs first, in the same process.
  explicit Server(const Words& arguments = {}, const std::string& shell = ":");
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  ~Server();

  [[nodiscard]] const std::string& address() const { return address_; }
  [[nodiscard]] bool logs(std::string_view text) const;
  /// In place of 0.
  void expect_status(int status) { expected_status_ = status; }

 private:
  int expected_status_ = 0;
  std::string address_;
};

}  // namespace riposte::test
