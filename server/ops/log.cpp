#include "ops/log.hpp"

#include <poll.h>
#include <unistd.h>

#include <atomic>
#include <climits>

#include <google/protobuf/stubs/logging.h>
#include <spdlog/async.h>
#include <spdlog/details/null_mutex.h>
#include <spdlog/sinks/base_sink.h>

#include "config/json.hpp"
#include "text/text.hpp"

namespace riposte::log {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::size_t queued_lines = 8192;

/// Standard error, which it gives up on if the server is stopping and its reader is slow.
class StandardError final : public spdlog::sinks::base_sink<spdlog::details::null_mutex> {
 public:
  void begin_stopping() { deadline_ = Clock::now() + std::chrono::seconds(1); }

 protected:
  void sink_it_(const spdlog::details::log_msg& message) override {
    spdlog::memory_buf_t line;
    formatter_->format(message, line);
    for (std::string_view rest(line.data(), line.size());
         !rest.empty() && Clock::now() < deadline_.load();) {
      pollfd out{STDERR_FILENO, POLLOUT, 0};
      if (poll(&out, 1, 100) <= 0) continue;
      const ssize_t written =
          ::write(STDERR_FILENO, rest.data(), std::min<std::size_t>(rest.size(), PIPE_BUF));
      if (written < 0) return;
      rest.remove_prefix(static_cast<std::size_t>(written));
    }
  }
  void flush_() override {}

 private:
  std::atomic<Clock::time_point> deadline_ = Clock::time_point::max();
};

struct Log {
  bool json = false;
  std::shared_ptr<StandardError> sink;
  std::shared_ptr<spdlog::details::thread_pool> writer;
  std::shared_ptr<spdlog::logger> logger;
};

Log& the_log() {
  static Log log;
  return log;
}

std::string as_json(std::string_view event, std::initializer_list<Field> fields) {
  std::string line = fmt::format(R"("event":"{}")", event);
  for (const Field& field : fields) {
    line += fmt::format(R"(,"{}":{})", field.key,
                        field.is_number ? field.value : json_string(field.value));
  }
  return line;
}

std::string as_text(std::string_view event, std::initializer_list<Field> fields) {
  std::string line(event);
  for (const Field& field : fields) {
    const std::string quoted = in_quotes(field.value);
    const bool plain = !field.value.empty() && quoted.size() == field.value.size() + 2 &&
                       field.value.find_first_of(" =") == std::string::npos;
    line += fmt::format(" {}={}", field.key, plain ? field.value : quoted);
  }
  return line;
}

}  // namespace

Output::Output(const Options& options) {
  // It would write straight to standard error, once for each bad string that a client sends.
  google::protobuf::SetLogHandler(nullptr);

  Log& log = the_log();
  log.json = options.format == "json";
  log.sink = std::make_shared<StandardError>();
  log.writer = std::make_shared<spdlog::details::thread_pool>(queued_lines, 1);
  log.logger = std::make_shared<spdlog::async_logger>(
      "riposte", log.sink, log.writer, spdlog::async_overflow_policy::overrun_oldest);
  log.logger->set_level(spdlog::level::from_str(options.level));
  log.logger->set_pattern(
      log.json ? R"({"time":"%Y-%m-%dT%T.%eZ","level":"%l",%v})" : "%Y-%m-%dT%T.%eZ %-7l %v",
      spdlog::pattern_time_type::utc);
}

Output::~Output() {
  Log& log = the_log();
  if (const std::size_t lost = log.writer->overrun_counter(); lost > 0)
    warning("log_lines_lost", {{"lines", lost}});
  log.sink->begin_stopping();
  log = {};
}

void write(Level level, std::string_view event, std::initializer_list<Field> fields) {
  const Log& log = the_log();
  const auto severity = static_cast<spdlog::level::level_enum>(level);
  if (!log.logger || !log.logger->should_log(severity)) return;
  log.logger->log(severity, log.json ? as_json(event, fields) : as_text(event, fields));
}

}  // namespace riposte::log
