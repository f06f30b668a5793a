#include "control/routes.hpp"

#include <fmt/format.h>

#include <array>
#include <charconv>

#include "config/json.hpp"
#include "control/read_message.hpp"
#include "control/request_reader.hpp"
#include "results/message_json.hpp"
#include "text/text.hpp"

namespace riposte {
namespace {

/// Of one item of a batch, or of all else in a body.
constexpr std::size_t max_json_values = 100'000;

struct HttpRoute {
  std::string_view method;
  std::string_view path;
  int kind = 0;
};

constexpr std::array http_routes{
    HttpRoute{"GET", "/v1/rooms", v1::Request::kListRooms},
    HttpRoute{"POST", "/v1/rooms", v1::Request::kCreateRoom},
    HttpRoute{"GET", "/v1/rooms/{room}", v1::Request::kInspectRoom},
    HttpRoute{"DELETE", "/v1/rooms/{room}", v1::Request::kCloseRoom},
    HttpRoute{"POST", "/v1/rooms/{room}/pause", v1::Request::kPause},
    HttpRoute{"POST", "/v1/rooms/{room}/unpause", v1::Request::kUnpause},
    HttpRoute{"POST", "/v1/rooms/{room}/batch", v1::Request::kBatch},
    HttpRoute{"POST", "/v1/rooms/{room}/query", v1::Request::kQuery},
    HttpRoute{"GET", "/v1/rooms/{room}/results", v1::Request::kReadResults},
    HttpRoute{"POST", "/v1/rooms/{room}/acknowledge", v1::Request::kAcknowledge},
    HttpRoute{"POST", "/v1/rooms/{room}/reload", v1::Request::kReloadRoom},
    HttpRoute{"POST", "/v1/rooms/{room}/export", v1::Request::kExportRoom},
    HttpRoute{"POST", "/v1/rooms/{room}/hold", v1::Request::kHold},
    HttpRoute{"DELETE", "/v1/rooms/{room}/hold", v1::Request::kReleaseHold},
    HttpRoute{"POST", "/v1/game/reload", v1::Request::kReloadGame}};

/// Takes what comes before the mark off the text, and the mark too.
std::string_view take_until(char mark, std::string_view& text) {
  const std::string_view first = text.substr(0, text.find(mark));
  text.remove_prefix(std::min(first.size() + 1, text.size()));
  return first;
}

std::string percent_decoded(std::string_view text) {
  std::string decoded;
  while (!text.empty()) {
    unsigned char byte = 0;
    const bool escaped =
        text.size() >= 3 && text[0] == '%' &&
        std::from_chars(&text[1], text.begin() + 3, byte, 16).ptr == text.begin() + 3;
    decoded += escaped ? static_cast<char>(byte) : text[0];
    text.remove_prefix(escaped ? 3 : 1);
  }
  return decoded;
}

struct HttpTarget {
  explicit HttpTarget(std::string_view target) : path(take_until('?', target)), query(target) {
    if (path.size() > 1 && path.ends_with('/')) path.pop_back();
    constexpr std::string_view rooms = "/v1/rooms/";
    if (!path.starts_with(rooms)) return;
    const std::string written =
        path.substr(rooms.size(), path.find('/', rooms.size()) - rooms.size());
    room = percent_decoded(written);
    path.replace(rooms.size(), written.size(), "{room}");
  }

  std::string path;  ///< As a route has it.
  std::string_view query;
  std::string room;
};

/// A list's items can be given with commas between them, or under one key each.
Value table_of_query(std::string_view query, const google::protobuf::Descriptor& type) {
  Value::Table table;
  while (!query.empty()) {
    std::string pair(take_until('&', query));
    if (pair.empty()) continue;
    std::ranges::replace(pair, '+', ' ');
    std::string_view rest = pair;
    const std::string key = percent_decoded(take_until('=', rest));
    const std::string text = percent_decoded(rest);
    if (const auto* field = type.FindFieldByName(key); field == nullptr || !field->is_repeated()) {
      table.push_back({key, {text}});
      continue;
    }
    auto member = std::ranges::find(table, key, &Member::key);
    if (member == table.end()) member = table.insert(member, {key, {Value::List{}}});
    for (rest = text; !rest.empty();)
      std::get<Value::List>(member->value.data).push_back({std::string(take_until(',', rest))});
  }
  return {std::move(table)};
}

std::optional<Problem> read_body(std::string_view body, google::protobuf::Message& message) {
  if (body.find_first_not_of(" \t\r\n") == std::string_view::npos) return std::nullopt;
  JsonOptions options{.whole = "the body", .wide_as_text = true, .most_values = max_json_values};
  std::optional<Problem> problem;
  auto* batch = google::protobuf::DynamicCastToGenerated<v1::Batch>(&message);
  if (batch != nullptr) {
    // One at a time, so that a large batch is never held as JSON, and one too large is not read.
    options.streamed_key = "items";
    options.take_item = [&](const Value& item) {
      const int index = batch->items_size();
      if (index == max_batch_items) {
        problem = too_many_items();
      } else if (const auto found = read_message(item, *batch->add_items())) {
        problem = found->within(item_path(index));
      }
      return !problem;
    };
  }
  JsonLine json = parse_json(body, {}, options);
  if (problem) return problem;
  if (json.mistake) {
    const std::string& field = json.mistake->field;
    return Problem{json.too_large ? "too_large" : "invalid", field,
                   json.mistake->message.substr(field.empty() ? 0 : field.size() + 1)};
  }
  if (batch != nullptr && batch->items_size() > 0) {
    // Its list is empty now. A second one is a mistake.
    auto& members = std::get<Value::Table>(json.value.data);
    members.erase(std::ranges::find(members, "items", &Member::key));
  }
  return read_message(json.value, message);
}

}  // namespace

std::optional<Problem> read_route(std::string_view method, std::string_view target,
                                  std::string_view body, v1::Request& request) {
  const HttpTarget parts(target);
  const auto* route = std::ranges::find_if(http_routes, [&](const HttpRoute& known) {
    return known.method == method && known.path == parts.path;
  });
  if (route == http_routes.end()) {
    const std::string methods = methods_of(target);
    if (methods.empty())
      return Problem{"not_found", "", "there is no such route; try GET /v1/rooms"};
    return Problem{"wrong_method", "", fmt::format("{} takes {}", parts.path, methods)};
  }
  request.set_room(parts.room);
  google::protobuf::Message& message = *v1::Request::GetReflection()->MutableMessage(
      &request, v1::Request::descriptor()->FindFieldByNumber(route->kind));
  if (auto problem = read_message(table_of_query(parts.query, *message.GetDescriptor()), message))
    return problem;
  return read_body(body, message);
}

std::string methods_of(std::string_view target) {
  const HttpTarget parts(target);
  std::string methods;
  for (const HttpRoute& route : http_routes) {
    if (route.path == parts.path) methods.append(methods.empty() ? "" : ", ").append(route.method);
  }
  return methods;
}

std::string query_value(std::string_view target, std::string_view key) {
  for (std::string_view query = HttpTarget(target).query; !query.empty();) {
    std::string_view pair = take_until('&', query);
    if (take_until('=', pair) == key) return percent_decoded(pair);
  }
  return "";
}

unsigned status_of(const v1::Response& response) {
  static const std::map<std::string_view, unsigned> statuses{
      {"unauthorized", 401}, {"forbidden", 403}, {"not_found", 404},  {"wrong_method", 405},
      {"conflict", 409},     {"closed", 409},    {"restarted", 409},  {"gone", 410},
      {"too_large", 413},    {"limit", 429},     {"unavailable", 503}};
  if (!response.has_error()) return 200;
  const auto status = statuses.find(response.error().code());
  return status == statuses.end() ? 400 : status->second;
}

std::string json_of(const v1::Response& response) {
  std::string json = response.has_error() ? R"({"error":)" : "";
  append_json(json,
              v1::Response::GetReflection()->GetMessage(
                  response, v1::Response::descriptor()->FindFieldByNumber(response.kind_case())));
  return json + (response.has_error() ? "}\n" : "\n");
}

}  // namespace riposte
