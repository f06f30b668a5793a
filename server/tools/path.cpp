#include "tools/path.hpp"

#include <cmath>

#include <fmt/format.h>

namespace riposte {
namespace {

/// As many searches as a walker would make.
constexpr int most_searches = 9;

std::optional<ArchetypeId> read_walker(Fields& fields, const Game& game) {
  const auto node = fields.find("archetype");
  if (!node) return std::nullopt;
  std::vector<std::string_view> names;
  names.reserve(game.archetypes.size());
  for (const Archetype& archetype : game.archetypes) names.emplace_back(archetype.name);
  return static_cast<ArchetypeId>(node->one_of("archetype", names).value_or(0));
}

std::string find_path_for(const World& world, const Node& question) {
  Position from;
  Position to;
  std::optional<ArchetypeId> archetype;
  read_table(question, "path", [&](Fields& fields) {
    fields.require("from", from);
    fields.require("to", to);
    archetype = read_walker(fields, world.game());
    fields.find("id");
    fields.find("expect");
  });
  if (!question.reading().clean()) return {};

  PathPlanned path = world.find_path(from, to, archetype);
  std::vector<Position> points = path.waypoints;
  for (int searches = 1; path.partial && searches < most_searches; ++searches) {
    path = world.find_path(points.back(), to, archetype);
    if (!path.waypoints.empty())
      points.insert(points.end(), path.waypoints.begin() + 1, path.waypoints.end());
  }
  double walked = 0;
  std::vector<std::string> written;
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (i > 0)
      walked +=
          std::hypot((points[i].x - points[i - 1].x).count, (points[i].z - points[i - 1].z).count);
    written.push_back(position_json(points[i]));
  }
  return fmt::format(R"("found":{},"length":{},"points":[{}])", path.reaches,
                     rounded_metres(walked), fmt::join(written, ","));
}

}  // namespace

Answer path_line(const World& world, std::string_view text, std::uint64_t line) {
  return answer_line(text, line,
                     [&](const Node& question) { return find_path_for(world, question); });
}

int run_path(std::shared_ptr<const Game> game, const std::string& file) {
  const World world = World::create(std::move(game)).value();
  return answer_lines(file, "answered",
                      [&](const Node& question) { return find_path_for(world, question); });
}

}  // namespace riposte
