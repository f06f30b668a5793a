#include "support/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <stdexcept>
#include <thread>

#include <gtest/gtest.h>

namespace riposte::test {
namespace {

Words joined(Words first, const Words& rest) {
  first.insert(first.end(), rest.begin(), rest.end());
  return first;
}

}  // namespace

bool eventually(const std::function<bool()>& holds) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(120);
  while (!holds()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return true;
}

Process::Process(Words command, std::string_view input) {
  posix_spawn_file_actions_t files{};
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, folder_.write("in", input).c_str(),
                                   O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, folder_.write("out", "").c_str(),
                                   O_WRONLY, 0);
  posix_spawn_file_actions_addopen(&files, STDERR_FILENO, folder_.write("err", "").c_str(),
                                   O_WRONLY, 0);
  posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
  std::vector<char*> arguments;
  for (std::string& word : command) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  const int error = posix_spawnp(&id_, arguments[0], &files, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) throw std::runtime_error("cannot run " + command[0]);
}

Process::~Process() {
  if (!running()) return;
  signal(SIGKILL);
  waitpid(id_, nullptr, 0);
}

void Process::signal(int number) const {
  if (!status_) kill(id_, number);
}

bool Process::running() {
  int status = 0;
  if (!status_ && waitpid(id_, &status, WNOHANG) == id_) {
    status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  }
  return !status_;
}

int Process::wait() {
  return eventually([&] { return !running(); }) ? status_.value_or(-1) : -1;
}

Words riposte(const Words& arguments) { return joined({built_file("bin/riposte")}, arguments); }
Words riposte_sim(const Words& arguments) {
  // However busy the machine is, the run counts.
  return joined({built_file("bin/riposte-sim"), "--max-send-delay", "1h"}, arguments);
}

Server::Server(const Words& arguments, const std::string& shell)
    : Process(joined({"sh", "-c", shell + "; exec env RIPOSTE_DRAIN=0s \"$@\"", "sh"},
                     riposte(joined({"serve", "--port", "0", "--threads", "3", "--max-load", "0"},
                                    arguments)))) {
  const std::string host = "127.0.0.1:";
  if (!eventually([&] { return err().find(host) != std::string::npos || !running(); }) ||
      !running()) {
    throw std::runtime_error("the server did not start: " + err());
  }
  address_ = host + std::to_string(std::stoi(err().substr(err().find(host) + host.size())));
}

Server::~Server() {
  signal(SIGTERM);
  EXPECT_EQ(wait(), expected_status_) << err();
}

bool Server::logs(std::string_view text) const {
  return eventually([&] { return err().find(text) != std::string::npos; });
}

}  // namespace riposte::test
