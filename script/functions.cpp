// The functions that search the world, measure it, and change it other than through one unit.
#include <algorithm>
#include <cmath>
#include <numbers>

#include <fmt/format.h>

#include "script/api.hpp"
#include "script/portable_math.hpp"
#include "script/timers.hpp"

namespace riposte::script {
namespace {

constexpr double radians_per_degree = std::numbers::pi / 180;

/// Empty if it gives neither a shape nor a radius.
std::optional<Area> read_area(Options& options, Machine& machine) {
  constexpr std::array<std::string_view, 6> shapes{"circle", "sector",  "triangle",
                                                   "rect",   "capsule", "sphere"};
  const Argument shape = options["shape"];
  const Argument radius = options["radius"];
  if (!shape && !radius) return std::nullopt;
  const auto angle = [&] { return degrees(options["angle"].number(0, 360)); };
  Area area{.at = options["at"].position()};
  switch (shape ? shape.one_of(shapes) : 0) {
    case 0: area.shape = Circle{radius.length()}; break;
    case 1: area.shape = Sector{radius.length(), angle()}; break;
    case 2: area.shape = Triangle{options["side"].length(), angle()}; break;
    case 3: area.shape = Rect{options["length"].length(), options["width"].length()}; break;
    case 4: area.shape = Capsule{options["length"].length(), radius.length()}; break;
    default: area.shape = Sphere{radius.length()};
  }
  if (const Argument yaw = options["yaw"]) area.yaw = yaw.yaw();
  if (const auto flaws = check(area); !flaws.empty())
    machine.fail(flaws.front().field + " " + flaws.front().problem);
  return area;
}

int find_units(Machine& machine) {
  ScriptHost& host = machine.host();
  const ScriptReader& world = machine.world();
  Options options(Argument(machine, 1, "what to find"));
  const std::optional<Area> area = read_area(options, machine);
  const EntityId enemy = options["enemies_of"].unit_or_none();
  const EntityId ally = options["allies_of"].unit_or_none();
  const EntityId owner = options["owner"].unit_or_none();
  const Tags with = options["with_tags"].tags();
  const Tags without = options["without_tags"].tags();
  ScriptValue archetype;
  if (const Argument name = options["archetype"])
    archetype =
        machine.names.archetypes.names()[name.named<std::uint32_t>(machine.names.archetypes)];
  const Argument most = options["max"];
  options.finish();

  const std::span<const EntityId> near = host.find(area ? &*area : nullptr);
  machine.charge(50 + ((area ? 8 : 2) * near.size()));
  std::vector<EntityId> found;
  std::ranges::copy_if(near, std::back_inserter(found), [&](EntityId other) {
    const Tags tags = (with | without) != 0 ? world.tags(other) : 0;
    return (with == 0 || (tags & with) != 0) && (tags & without) == 0 &&
           (enemy == EntityId::none ||
            (world.stance(enemy, other) == Stance::hostile &&
             (world.traits(other) & bit_of(Trait::untargetable)) == 0)) &&
           (ally == EntityId::none ||
            (other != ally && world.stance(ally, other) == Stance::friendly)) &&
           (owner == EntityId::none || world.read(other, UnitField::owner) == ScriptValue(owner)) &&
           (archetype.index() == 0 || world.read(other, UnitField::archetype) == archetype);
  });
  if (most)
    found.resize(std::min(found.size(), static_cast<std::size_t>(most.count(0, INT32_MAX))));
  push_units(machine, found);
  return 1;
}

/// From the first argument to the second, in metres.
std::array<double, 3> way_between(Machine& machine) {
  machine.charge(10);
  const Position from = Argument(machine, 1, "the first place").position();
  const Position to = Argument(machine, 2, "the second place").position();
  const auto along = [](Length a, Length b) {
    return (static_cast<double>(b.count) - a.count) / 1000;
  };
  return {along(from.x, to.x), along(from.y, to.y), along(from.z, to.z)};
}

int distance_between(Machine& machine) {
  const auto [x, y, z] = way_between(machine);
  push_number(machine.lua, std::sqrt((x * x) + (y * y) + (z * z)));
  return 1;
}

int bearing_between(Machine& machine) {
  const auto [x, y, z] = way_between(machine);
  push_number(machine.lua,
              normalized(degrees(portable_atan(x, z) / radians_per_degree)).count / 100.0);
  return 1;
}

int place_ahead(Machine& machine) {
  machine.charge(20);
  const Position from = Argument(machine, 1, "the place").position();
  const double yaw = Argument(machine, 2, "the yaw").number() * radians_per_degree;
  const double far = Argument(machine, 3, "the distance").number(-10'000, 10'000);
  push_value(machine.lua, Position{from.x + metres(far * portable_sin(yaw)), from.y,
                                   from.z + metres(far * portable_cos(yaw))});
  return 1;
}

/// A metre above each end, which is about where a body's middle is.
int is_line_clear(Machine& machine) {
  const auto [x, y, z] = way_between(machine);
  machine.charge(50 + static_cast<std::size_t>(std::abs(x) + std::abs(z)));
  const auto end = [&](int index) {
    Position at = Argument(machine, index, "the place").position();
    at.y = std::min(at.y + 1_m, max_coordinate);
    return at;
  };
  lua_pushboolean(machine.lua, machine.host().is_clear(end(1), end(2)) ? 1 : 0);
  return 1;
}

ScriptValues read_entity_variables(const Argument& table) {
  Machine& machine = table.machine();
  const Options given(table);
  std::vector<std::string_view> known;
  for (const Variable& variable : machine.names.variables) {
    if (variable.scope == VariableScope::entity) known.push_back(variable.name);
  }
  machine.charge(known.size());
  ScriptValues values;
  for (const Options::Entry& entry : given.entries()) {
    if (std::ranges::find(known, entry.key) == known.end())
      machine.fail(unknown_name("entity variable", entry.key, known));
    values.emplace_back(entry.key, given.value_of(entry).value());
  }
  return values;
}

int spawn_unit(Machine& machine) {
  const Vocabulary& names = machine.names;
  Options options(Argument(machine, 1, "what to spawn"));
  SpawnUnit request{.spawn = {.npc = true}, .copy_of = options["copy_of"].unit_or_none()};
  Spawn& spawn = request.spawn;
  if (request.copy_of == EntityId::none)
    spawn.archetype = options["archetype"].named<ArchetypeId>(names.archetypes);
  spawn.owner = options["owner"].unit_or_none();
  const Argument team = options["team"];
  const ScriptValue owners_team = machine.world().read(spawn.owner, UnitField::team);
  if (const auto* name = std::get_if<std::string>(&owners_team))
    spawn.team = TeamId{names.teams.find(*name).value_or(0) + 1};
  if (team) spawn.team = team.team();
  if (const Argument at = options["at"]) {
    const Argument yaw = options["yaw"];
    spawn.pose = {at.position(), yaw ? yaw.yaw() : Angle{}};
  }
  if (const Argument lasts = options["lasts"]) spawn.lasts = std::max(lasts.time(), Duration{1});
  const Options attributes(options["attributes"]);
  for (const Options::Entry& entry : attributes.entries()) {
    const auto attribute = names.attributes.find(entry.key);
    if (!attribute) machine.fail(names.attributes.complaint(entry.key));
    spawn.attributes.emplace_back(AttributeId{*attribute}, attributes.value_of(entry).number());
  }
  request.commandable = options["commandable"].flag();
  options["status"].for_each([&](const Argument& status) {
    request.statuses.push_back(status.named<StatusId>(names.statuses));
  });
  request.variables = read_entity_variables(options["variables"]);
  request.march = {options["route"].positions(), options["patrol"].flag()};
  options.finish();
  machine.charge(300);
  ask(machine, 1, std::move(request));
  return 0;
}

int change_wall(Machine& machine) {
  Options options(Argument(machine, 1, "the wall"));
  Wall wall{.name = std::string(options["name"].text(128))};
  if (wall.name.empty()) machine.fail("a wall needs a name");
  require_utf8(machine, wall.name);
  for (const Position point : options["points"].positions())
    wall.points.push_back({point.x, point.z});
  if (const Argument thickness = options["thickness"]) wall.thickness = thickness.length();
  if (const Argument height = options["height"]) {
    const Argument base = options["base"];
    wall.base = metres(base ? base.number(-900'000, 900'000) : 0);
    wall.top = wall.base + height.length();
  }
  options.finish();
  if (const auto flaws = check(wall); !wall.points.empty() && !flaws.empty())
    machine.fail(flaws.front().field + " " + flaws.front().problem);
  machine.charge(5000);
  ask(machine, 1, SetWall{std::move(wall)});
  return 0;
}

int set_room_timer(Machine& machine) {
  ask(machine, lua_gettop(machine.lua), read_timer(machine, EntityId::none, 1));
  return 0;
}

int cancel_room_timer(Machine& machine) {
  ask(machine, 1, SetTimer{EntityId::none, timer_named(Argument(machine, 1, "the timer's name"))});
  return 0;
}

/// Each byte is journaled and sent, and so is charged.
int report_result(Machine& machine) {
  const int arguments = lua_gettop(machine.lua);
  ScriptReported report{std::string(Argument(machine, 1, "the name").text(64))};
  const Options values(Argument(machine, 2, "the values"));
  std::size_t bytes = 20 + report.name.size();
  for (const Options::Entry& entry : values.entries()) {
    const ScriptValue& value =
        report.values.emplace_back(entry.key, values.value_of(entry).value()).second;
    const auto* text = std::get_if<std::string>(&value);
    require_utf8(machine, entry.key);
    if (text != nullptr) require_utf8(machine, *text);
    bytes += entry.key.size() + (text != nullptr ? text->size() : 8);
  }
  require_utf8(machine, report.name);
  machine.charge(10 * bytes);
  ask(machine, arguments, std::move(report));
  return 0;
}

int set_relation(Machine& machine) {
  const auto side = [](const Argument& given) {
    return given.type() == LUA_TSTRING ? RelationSide(given.group()) : RelationSide(given.unit());
  };
  SetRelation command{side(Argument(machine, 1, "the first side")),
                      side(Argument(machine, 2, "the second side"))};
  if (const Argument stance(machine, 3, "the stance"); stance)
    command.stance = static_cast<Stance>(stance.one_of(stance_names));
  machine.charge(100);
  ask(machine, lua_gettop(machine.lua), std::move(command));
  return 0;
}

int end_match(Machine& machine) {
  ask(machine, lua_gettop(machine.lua), MatchEnded{Argument(machine, 1, "the winner").team()});
  return 0;
}

constexpr std::array<Function, 12> world_functions{{{"find", native<find_units>},
                                                    {"distance", native<distance_between>},
                                                    {"bearing", native<bearing_between>},
                                                    {"ahead", native<place_ahead>},
                                                    {"is_clear", native<is_line_clear>},
                                                    {"spawn", native<spawn_unit>},
                                                    {"set_wall", native<change_wall>},
                                                    {"set_relation", native<set_relation>},
                                                    {"after", native<set_room_timer>},
                                                    {"cancel_timer", native<cancel_room_timer>},
                                                    {"report", native<report_result>},
                                                    {"end_match", native<end_match>}}};

}  // namespace

void open_functions(Machine& machine) { set_functions(machine.lua, world_functions); }
void list_functions(ApiNames& names) { list_each("", world_functions, names); }

}  // namespace riposte::script
