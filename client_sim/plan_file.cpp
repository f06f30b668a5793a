#include "client_sim/plan_file.hpp"

#include <sstream>

#include <fmt/format.h>
#include <algorithm>

#include "config/fields.hpp"
#include "config/includes.hpp"
#include "config/read_file.hpp"
#include "config/toml.hpp"
#include "text/text.hpp"
#include "transport/address.hpp"

namespace riposte::sim {
namespace {

using Links = std::vector<std::pair<std::string, LinkFaults>>;

/// Takes a number as well as text.
void read_parsed(const Node& node, double& out, const auto& parse) {
  std::string text;
  if (node.is<std::int64_t>() || node.is<double>()) {
    text = fmt::format("{}", node.number().value_or(0));
  } else if (node.is<std::string>()) {
    read(node, text);
  } else {
    node.expected("text or a number");
    return;
  }
  const auto value = parse(text);
  if (!value) node.fail(value.error());
  out = value.value_or(out);
}

template <class Count>
void get_count(Fields& fields, std::string_view key, Count& out, int least, int most) {
  const auto node = fields.find(key);
  if (!node) return;
  int count = least;
  read(*node, count);
  if (count < least || count > most) node->fail(fmt::format("must be from {} to {}", least, most));
  out = static_cast<Count>(std::clamp(count, least, most));
}

template <class Choice>
std::optional<Choice> find_choice(Fields& fields, std::string_view key,
                                  std::span<const std::string_view> names) {
  const auto node = fields.find(key);
  const auto index = node ? node->one_of(key, names) : std::nullopt;
  return index ? std::optional(static_cast<Choice>(*index)) : std::nullopt;
}

void get_link(Fields& fields, LinkFaults& link) {
  fields.get("rtt", link.round_trip);
  fields.get("jitter", link.jitter);
  if (const auto loss = fields.find("loss")) read_parsed(*loss, link.loss, parse_percent);
  if (const auto again = fields.find("duplication"))
    read_parsed(*again, link.duplication, parse_percent);
}

/// `level` is the number of clients that it starts from, and then the number that it leaves.
Stage read_stage(const Node& node, std::uint32_t& level) {
  Stage stage{{}, level, level};
  Fields fields(node, "stage");
  int kinds = 0;
  for (const std::string_view kind : {"ramp", "hold", "spike"}) {
    kinds += fields.has(kind) ? 1 : 0;
    fields.get(kind, stage.length);
  }
  get_count(fields, "clients", stage.to, 0, max_clients);
  if (kinds != 1) node.fail(R"(must have one of ramp, hold and spike, such as hold = "30s")");
  if (kinds == 1 && !fields.has("hold") && !fields.has("clients")) node.fail("needs clients");
  if (!fields.has("ramp")) stage.from = stage.to;
  if (!fields.has("spike")) level = stage.to;
  fields.finish();
  return stage;
}

Group read_group(const Node& node, const Links& links) {
  Group group;
  Fields fields(node, "group");
  group.behaviour =
      find_choice<Behaviour>(fields, "behaviour", behaviour_names).value_or(group.behaviour);
  group.transport = find_choice<client::Transport>(fields, "transport", transport_names);
  fields.get("archetype", group.archetype);
  if (const auto share = fields.find("share")) {
    read(*share, group.share);
    if (!is_share(group.share)) share->fail("must be more than 0, and at most 1,000,000");
  }
  std::vector<std::string_view> names;
  for (const auto& [name, link] : links) names.emplace_back(name);
  if (const auto index = find_choice<std::size_t>(fields, "link", names))
    group.link = links[*index].second;
  fields.finish();
  return group;
}

void read_thresholds(Fields& fields, Thresholds& thresholds) {
  for (const Measure& measure : measures) {
    if (const auto node = fields.find(measure.name))
      read_parsed(*node, thresholds.limits[std::string(measure.name)],
                  std::bind_front(&Measure::parse, &measure));
  }
  fields.get("warm_up", thresholds.warm_up);
  fields.get("max_send_delay", thresholds.max_send_delay);
}

void read_target(Fields& fields, Plan& plan, PlanFiles& files) {
  // A path counts from the file that holds it.
  const auto path_in = [&](std::string_view key) {
    std::string path;
    const auto node = fields.find(key);
    if (node) read(*node, path);
    return node ? (std::filesystem::path(node->value().place.file).parent_path() / path).string()
                : path;
  };
  fields.get("connect", plan.addresses);
  fields.get("source", plan.sources);
  plan.connect.transport = find_choice<client::Transport>(fields, "transport", transport_names)
                               .value_or(client::Transport::tcp);
  bool tls = false;
  fields.get("tls", tls);
  if (const std::string authorities = path_in("tls_ca"); tls || !authorities.empty())
    plan.connect.tls = client::Tls{authorities};
  if (const std::string key = path_in("token_key"); !key.empty()) files.token_keys = {key};
  files.seats = path_in("tokens");
}

void read_whole(Fields& fields, Plan& plan, PlanFiles& files) {
  fields.get("name", plan.name);
  read_target(fields, plan, files);
  fields.get("room", plan.room);
  get_count(fields, "rooms", plan.rooms, 1, max_clients);
  get_count(fields, "room_size", plan.room_size, 1, max_clients);
  if (const auto size = fields.find("room_size"); size && plan.rooms > 1 && plan.room_size > 0)
    size->fail("cannot be given together with rooms");
  fields.get("match", plan.match);
  fields.get("resume", plan.resume);
  fields.get("storm_interval", plan.storm_interval);
  get_count(fields, "seed", plan.seed, 0, INT32_MAX);
  get_count(fields, "threads", plan.threads, 1, 1024);
  get_link(fields, plan.link);

  Links links;
  for (const auto& [name, node] : fields.named("link")) {
    LinkFaults& link = links.emplace_back(name, LinkFaults{}).second;
    read_table(node, "link", [&](Fields& keys) { get_link(keys, link); });
  }
  std::uint32_t level = 0;
  for (const Node& node : fields.items("stage")) plan.stages.push_back(read_stage(node, level));
  std::vector<Group> groups;
  for (const Node& node : fields.items("group")) groups.push_back(read_group(node, links));
  if (!groups.empty()) plan.groups = std::move(groups);
  if (const auto node = fields.find("thresholds"))
    read_table(*node, "thresholds", [&](Fields& keys) { read_thresholds(keys, plan.thresholds); });
}

/// Without its port, any word would pass for a host.
bool is_address(const std::string& word) {
  return word.size() <= 100 && word.find(':') != std::string::npos &&
         parse_server_address(word, true);
}

tl::expected<Seat, std::string> seat_of(std::string line) {
  std::ranges::replace_if(
      line, [](char letter) { return letter == ',' || letter == ';' || letter == '"'; }, ' ');
  Seat seat;
  std::istringstream words(line);
  for (std::string word; words >> word && !word.starts_with('#');) {
    // A JWT starts with `{"` in base64.
    const bool is_token = word.starts_with("ey") && std::ranges::count(word, '.') == 2;
    std::string& part = is_token ? seat.token : seat.address;
    // It is not quoted, as it may be a secret.
    if (!part.empty() || (!is_token && !is_address(word)))
      return tl::unexpected<std::string>("must be a token, HOST:PORT, or one of each");
    part = word;
  }
  return seat;
}

}  // namespace

tl::expected<void, std::string> read_plan(const std::string& file, Plan& plan, PlanFiles& files) {
  const auto listed = [](const std::vector<Mistake>& mistakes) {
    std::string lines;
    for (const Mistake& mistake : mistakes)
      lines += (lines.empty() ? "" : "\n") + describe(mistake);
    return tl::unexpected(lines);
  };
  const auto text = read_file(file);
  if (!text) return listed({text.error()});
  Includes includes;
  const Value root = includes.parse(*text, file);
  if (!includes.mistakes().empty()) return listed(includes.mistakes());
  Reading reading(root, Writer::person);
  read_table(Node(reading), "plan", [&](Fields& fields) { read_whole(fields, plan, files); });
  if (!reading.clean()) return listed(reading.take());
  return {};
}

tl::expected<std::vector<Seat>, std::string> read_seats(const std::string& file) {
  auto text = read_file(file);
  if (!text) return tl::unexpected(describe(text.error()));
  if (text->find('\0') != std::string::npos)
    return tl::unexpected(printable(file) + ": is not UTF-8; save it as that");
  if (text->starts_with("\xEF\xBB\xBF")) text->erase(0, 3);
  if (text->find('\n') == std::string::npos) std::ranges::replace(*text, '\r', '\n');
  std::vector<Seat> seats;
  std::istringstream lines(*text);
  std::string line;
  for (int number = 1; std::getline(lines, line); ++number) {
    const bool is_heading = seats.empty() && line.find_first_of(".:") == std::string::npos;
    const auto seat = is_heading ? Seat{} : seat_of(line);
    if (!seat)
      return tl::unexpected(fmt::format("{}:{}: {}", printable(file), number, seat.error()));
    if (!seat->address.empty() || !seat->token.empty()) seats.push_back(*seat);
  }
  return seats;
}

}  // namespace riposte::sim
