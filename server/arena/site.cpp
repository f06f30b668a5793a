#include "arena/site.hpp"

#include <boost/asio/post.hpp>
#include <charconv>

#include "arena/cases.hpp"
#include "arena/evidence.hpp"
#include "arena/page.hpp"
#include "control/routes.hpp"
#include "text/text.hpp"
#include "wire/geometry.hpp"

namespace riposte::viewer {
namespace {

constexpr int most_reads = 32;

/// Lets a room's thread write to a connection that stays on the admin port's strand.
class Relay final : public Transport, public std::enable_shared_from_this<Relay> {
 public:
  Relay(Strand strand, const std::shared_ptr<Connection>& connection, std::function<bool()> allowed)
      : strand_(std::move(strand)),
        connection_(connection),
        address_(connection->address()),
        allowed_(std::move(allowed)) {}

  void send(std::string_view bytes) override {
    posted_ += bytes.size();
    asio::post(strand_, [self = shared_from_this(), bytes = std::string(bytes)] {
      self->posted_ -= bytes.size();
      auto connection = self->connection_.lock();
      if (connection && !self->allowed_()) {
        std::exchange(connection, nullptr)->close();
        self->connection_.reset();
      }
      if (connection) connection->send(bytes);
      self->unsent_ = connection ? connection->backlog() : SIZE_MAX / 2;
    });
  }
  [[nodiscard]] std::size_t backlog() const override { return posted_ + unsent_; }
  void close() override {
    asio::post(strand_, [self = shared_from_this()] {
      if (const auto connection = self->connection_.lock()) connection->close();
    });
  }
  [[nodiscard]] std::string address() const override { return address_; }

 private:
  Strand strand_;
  std::weak_ptr<Connection> connection_;
  std::string address_;
  std::function<bool()> allowed_;
  std::atomic<std::size_t> posted_ = 0;
  std::atomic<std::size_t> unsent_ = 0;
};

/// 0 unless it is a number.
std::uint64_t number_in(std::string_view target, std::string_view key) {
  const std::string text = query_value(target, key);
  std::uint64_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return std::min<std::uint64_t>(number, INT64_MAX / 2);
}

}  // namespace

const std::string_view asset_headers =
    "Content-Security-Policy: default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src data:; connect-src 'self' ws: wss:; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'\r\nReferrer-Policy: no-referrer\r\n";

std::optional<Asset> asset_at(std::string_view target) {
  const std::string_view path = target.substr(0, target.find('?'));
  if (path == "/" && page().html.empty())
    return Asset{"text/plain",
                 "This program was built without Node.js, so it lacks the arena's page.\n"};
  if (path == "/") return Asset{"text/html; charset=utf-8", page().html};
  if (path == "/arena.js") return Asset{"text/javascript; charset=utf-8", page().script};
  if (path == "/arena.css") return Asset{"text/css; charset=utf-8", page().style};
  return std::nullopt;
}

Site::Read Site::read_for(std::string_view target) {
  const Tick tick = wire::tick_of(number_in(target, "tick"));
  if (target.starts_with("/viewer/timeline?")) return read_timeline;
  if (target.starts_with("/viewer/map?"))
    return [tick](const auto& room) { return read_map(room, tick); };
  if (target.starts_with("/viewer/clip?"))
    return [tick](const auto& room) { return read_clip(room, tick); };
  if (target.starts_with("/viewer/rulings?"))
    return [tick](const auto& room) { return read_rulings(room, tick); };
  if (!target.starts_with("/viewer/evidence?")) return nullptr;
  if (const std::uint64_t result = number_in(target, "result"); result != 0)
    return [result](const auto& room) { return read_evidence(room, result); };
  const VerdictRef citation{tick,
                            EntityId{number_in(target, "caster")},
                            static_cast<SkillId>(number_in(target, "skill")),
                            number_in(target, "sequence"),
                            EntityId{number_in(target, "victim")},
                            Health(static_cast<std::int64_t>(number_in(target, "damage"))),
                            number_in(target, "earlier"),
                            number_in(target, "death") != 0};
  return [citation](const auto& room) { return read_evidence(room, citation); };
}

std::function<Response()> Site::search_for(std::string_view target) const {
  for (const auto& [route, search] :
       {std::pair("/viewer/players?", &read_players), std::pair("/viewer/case?", &read_case),
        std::pair("/viewer/export?", &export_case)}) {
    if (target.starts_with(route))
      return [read = search, rooms = room_source_.folders(),
              player = query_value(target, "player")] { return read(rooms, player); };
  }
  return nullptr;
}

void Site::read_blocking(std::function<Response()> read, Reply reply) {
  asio::post(reader_, [this, read = std::move(read), reply = std::move(reply)]() mutable {
    Response found;
    try {
      found = read();
    } catch (const std::exception& error) {
      found = tl::unexpected(Problem{"unavailable", "", printable(error.what())});
    }
    asio::post(strand_, [this, reply = std::move(reply), found = std::move(found)] {
      --reads_;
      reply(found);
    });
  });
}

void Site::answer(const std::string& target, const std::function<void(const Response&)>& reply) {
  const Read read = read_for(target);
  std::function<Response()> search = search_for(target);
  const auto game = target.starts_with("/viewer/map?") && number_in(target, "tick") == 0
                        ? room_source_.game_of(query_value(target, "room"))
                        : nullptr;
  if (target == "/viewer/lobby") {
    reply(room_source_.lobby().SerializeAsString());
  } else if (game) {
    reply(map_of_game(*game));
  } else if (!read && !search) {
    reply(not_found("there is no such route"));
  } else if (reads_ >= most_reads) {
    reply(tl::unexpected(Problem{"limit", "", "32 reads of the journal are under way already"}));
  } else if (++reads_; search) {
    read_blocking(std::move(search), reply);
  } else {
    room_source_.find_folder(query_value(target, "room"), [this, read, reply](const auto& folder) {
      read_blocking([read, folder] { return folder.and_then(read); }, reply);
    });
  }
}

std::optional<Problem> Site::stream(std::string_view target,
                                    const std::shared_ptr<Connection>& connection,
                                    std::function<bool()> allowed) {
  auto problem =
      room_source_.spectate(query_value(target, "room"),
                            std::make_shared<Relay>(strand_, connection, std::move(allowed)));
  if (!problem)
    connection->send(
        "HTTP/1.1 200 OK\r\nContent-Type: application/octet-stream\r\n"
        "X-Accel-Buffering: no\r\n"  // Or nginx would hold the stream back.
        "X-Content-Type-Options: nosniff\r\nCache-Control: no-store\r\nConnection: close\r\n\r\n");
  return problem;
}

}  // namespace riposte::viewer
