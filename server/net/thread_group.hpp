// Threads that run one context until they are told to finish, and it has no work left.
#pragma once

#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/post.hpp>
#include <thread>

#include "net/asio.hpp"
#include "ops/log.hpp"

namespace riposte {

class ThreadGroup {
 public:
  /// The name is what `top -H` shows.
  ThreadGroup(const char* name, unsigned size)
      : context(static_cast<int>(size)), name_(name), size_(size) {}

  void start(int niceness = 0) {
    while (threads_.size() < size_) {
      threads_.emplace_back([this, niceness] {
        pthread_setname_np(pthread_self(), name_);
        const auto self = static_cast<id_t>(gettid());
        if (niceness != 0)
          setpriority(PRIO_PROCESS, self, getpriority(PRIO_PROCESS, self) + niceness);
        run();
      });
    }
  }

  void finish(std::function<void()> last_work) {
    asio::post(strand, std::move(last_work));
    on_duty_.reset();
    threads_.clear();
  }

  asio::io_context context;
  const Strand strand{context.get_executor()};

 private:
  /// The last resort for a handler that throws, as any may while one room has used up the memory.
  void run() {
    while (!context.stopped()) {
      try {
        context.run();
      } catch (const std::exception& error) {
        log::error("handler_failed", {{"thread", name_}, {"error", error.what()}});
      }
    }
  }

  const char* name_;
  unsigned size_;
  asio::executor_work_guard<asio::io_context::executor_type> on_duty_{context.get_executor()};
  std::vector<std::jthread> threads_;
};

}  // namespace riposte
