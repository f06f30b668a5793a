// Moves a world to another game between two ticks. Its record is written by the old game's names
// and read by the new one's, and whatever then no longer fits is dropped or refused.
#include <algorithm>
#include <map>

#include "rules/rewind.hpp"
#include "storage/each_value.hpp"
#include "storage/encoder.hpp"
#include "storage/migration.hpp"
#include "systems/movement/motion.hpp"
#include "world/parts.hpp"

namespace riposte {
namespace {

using storage::EntityRecord;
using storage::FrameRecord;
using storage::GlobalsRecord;
using storage::Migration;
using storage::PoseRecord;
using storage::WorldRecord;

/// Null if the list has none of that name.
template <class Thing>
const Thing* named(const std::vector<Thing>& things, const std::string& name) {
  const auto found = std::ranges::find(things, name, &Thing::name);
  return found != things.end() ? &*found : nullptr;
}

std::vector<Flaw> objections_to(const Game& game, const Entities& entities) {
  const Game& before = entities.game();
  std::map<std::string, std::string> problems;
  if (game.tick_rate != before.tick_rate)
    problems["game.tick_rate"] = "cannot change in an open room";
  const auto check_team = [&](TeamId team) {
    if (team == TeamId::none) return;
    if (const std::string& name = before.teams[index_of(team) - 1];
        std::ranges::count(game.teams, name) == 0)
      problems["game.teams"] = "lacks \"" + name + "\", which still has members in the room";
  };
  for (const auto [id, slot] : entities.by_id()) {
    const std::string& name = before[entities[slot].archetype].name;
    if (named(game.archetypes, name) == nullptr)
      problems.try_emplace("archetype." + name, "has gone, but entity " +
                                                    std::to_string(index_of(id)) + " is still one");
    check_team(entities[slot].team);
    check_team(entities.details[slot].extras->own_team.value_or(TeamId::none));
  }
  std::vector<Flaw> flaws;
  flaws.reserve(problems.size());
  for (const auto& [field, problem] : problems) flaws.push_back({field, problem});
  return flaws;
}

/// Whether a cast that began as the one can go on as the other.
bool have_same_parts(const Skill& a, const Skill& b) {
  const auto kind_of = [](const Strike& strike) {
    const auto* zone = std::get_if<Zone>(&strike.delivery);
    return std::pair(strike.delivery.index(), zone != nullptr ? zone->area.area.shape.index() : 0);
  };
  return a.aim == b.aim && a.hold.has_value() == b.hold.has_value() &&
         a.costs.size() == b.costs.size() &&
         std::ranges::equal(a.strikes, b.strikes, {}, kind_of, kind_of);
}

/// What only a whole world has, beside what `Migration` fits. It borrows all that it is given.
class WorldPatch {
 public:
  WorldPatch(WorldRecord& world, const Game& before, const Game& game, Migration& migration)
      : world_(world),
        globals_(world.globals),
        before_(before),
        game_(game),
        migration_(migration) {
    for (const Skill& skill : game.skills) {
      const Skill* old = named(before.skills, skill.name);
      goes_on_.push_back(old != nullptr && have_same_parts(*old, skill));
    }
    for (const Archetype& archetype : game.archetypes) {
      const Archetype* old = named(before.archetypes, archetype.name);
      collider_places_.push_back(storage::match_colliders(
          storage::names_of(old != nullptr ? old->colliders : archetype.colliders),
          archetype.colliders));
    }
  }

  void run() {
    for (EntityRecord& entity : world_.entities) fit_orders(entity);
    fit_casts();
    fit_walls();
    fit_frames();
    fit_contacts();
    const auto team_in = [](const Game& game, TeamId team) {
      return team == TeamId::none ? std::string() : game.teams[index_of(team) - 1];
    };
    const auto is_same = [&](const Npc& a, const Npc& b) {
      return before_[a.archetype].name == game_[b.archetype].name && a.pose == b.pose &&
             a.march == b.march && team_in(before_, a.team) == team_in(game_, b.team);
    };
    if (!std::ranges::equal(before_.npcs, game_.npcs, is_same))
      migration_.note("changes to the NPCs that a room starts with apply only to new rooms");
  }

 private:
  [[nodiscard]] bool goes_on(const Source& source) const {
    return index_of(source.cast.skill) < goes_on_.size() && goes_on_[index_of(source.cast.skill)];
  }

  [[nodiscard]] std::uint32_t place_of(std::uint32_t collider, ArchetypeId archetype) const {
    const std::vector<std::uint32_t>& places = collider_places_[index_of(archetype)];
    return collider < places.size() ? places[collider] : UINT32_MAX;
  }

  void fit_orders(EntityRecord& entity) const {
    const Archetype& archetype = game_[entity.archetype];
    const auto knows = [&](SkillId skill) {
      return std::ranges::count(archetype.skills, skill, &KnownSkill::skill) > 0 ||
             std::ranges::count(entity.skills, skill, &SkillSlot::skill) > 0;
    };
    if (entity.casting && (!goes_on(entity.casting->source) || !knows(entity.casting->skill())))
      entity.casting.reset();
    if (!entity.casting && entity.forced_move.own && entity.forced_move.pull == 0)
      entity.forced_move = {};
    if (entity.queued && !knows(entity.queued->cast.skill)) entity.queued.reset();
    if (entity.attack_order.skill != no_skill && !knows(entity.attack_order.skill))
      entity.attack_order = {};
    if (archetype.movement == named(before_.archetypes, archetype.name)->movement) return;
    entity.heading = {};
    entity.route.clear();
    entity.journey = {};
    entity.attack_order = {};
  }

  void fit_casts() {
    const auto has_ended = [&](const auto& thing) { return !goes_on(thing.source); };
    std::erase_if(globals_.triggered_casts, has_ended);
    std::erase_if(globals_.zones, has_ended);
    std::erase_if(globals_.projectiles, has_ended);
    const std::int64_t most_lag = depth().count * parts_of_tick;
    const auto limit_lag = [&](auto& thing) { thing.lag = std::min(thing.lag, most_lag); };
    storage::for_each_value<CastState>(world_, limit_lag);
    std::ranges::for_each(globals_.projectiles, limit_lag);
  }

  /// A named wall follows the game file, unless the room has changed or removed it.
  void fit_walls() {
    std::vector<Wall>& walls = globals_.named_walls;
    for (Wall& wall : walls) {
      const Wall* old = named(before_.walls, wall.name);
      const Wall* fresh = named(game_.walls, wall.name);
      if (old != nullptr && *old == wall) wall = fresh != nullptr ? *fresh : Wall{};
    }
    std::erase(walls, Wall{});
    for (const Wall& wall : game_.walls) {
      if (!wall.name.empty() && named(before_.walls, wall.name) == nullptr &&
          named(walls, wall.name) == nullptr && walls.size() < max_named_walls)
        walls.push_back(wall);
    }
  }

  [[nodiscard]] Tick depth() const { return std::min(history_depth(game_), globals_.tick); }

  void fit_frame(FrameRecord& frame) const {
    std::erase_if(frame.entities,
                  [](const PoseRecord& pose) { return Migration::is_gone(pose.archetype); });
    for (PoseRecord& pose : frame.entities) {
      // The dead have none on.
      if (pose.colliders_on != 0)
        pose.colliders_on = storage::match_colliders_on(pose.colliders_on,
                                                        collider_places_[index_of(pose.archetype)],
                                                        game_[pose.archetype].colliders);
    }
    for (auto& [slot, posed] : frame.posed) {
      const auto owner = std::ranges::lower_bound(frame.entities, slot, {}, &PoseRecord::slot);
      posed.collider = owner != frame.entities.end() && owner->slot == slot
                           ? place_of(posed.collider, owner->archetype)
                           : UINT32_MAX;
    }
    std::erase_if(frame.posed,
                  [](const auto& posed) { return Migration::is_gone(posed.second.collider); });
  }

  /// In a longer history, everyone has stood still until the oldest tick that is known.
  void fit_frames() {
    std::vector<FrameRecord>& frames = world_.past.frames;
    std::vector<Pose> ended;
    for (FrameRecord& frame : frames) {
      ended.resize(frame.slot_count);
      for (PoseRecord& pose : frame.entities)
        pose.from = pose.from.value_or(std::exchange(ended[pose.slot], pose.to));
      fit_frame(frame);
    }
    const std::ptrdiff_t extra = std::ssize(frames) - (depth().count + 1);
    if (extra > 0) frames.erase(frames.begin(), frames.begin() + extra);
    FrameRecord still = frames.front();
    for (PoseRecord& pose : still.entities) pose.to = pose.from.value_or(pose.to);
    if (extra < 0) frames.insert(frames.begin(), index_of(-extra), still);
  }

  void fit_contacts() {
    const std::vector<std::uint32_t> triggers =
        storage::match_colliders(storage::names_of(before_.triggers), game_.triggers);
    std::map<EntityId, ArchetypeId> archetypes;
    for (const EntityRecord& entity : world_.entities) archetypes[entity.id] = entity.archetype;
    storage::for_each_value<ColliderId>(world_.past.contacts, [&](ColliderId& collider) {
      collider.index = collider.entity == EntityId::none
                           ? triggers[collider.index]
                           : place_of(collider.index, archetypes.at(collider.entity));
    });
    std::erase_if(world_.past.contacts, [](const auto& contact) {
      return Migration::is_gone(contact.first.index) || Migration::is_gone(contact.second.index);
    });
  }

  WorldRecord& world_;
  GlobalsRecord& globals_;
  const Game& before_;
  const Game& game_;
  Migration& migration_;
  std::vector<bool> goes_on_;                                ///< By skill.
  std::vector<std::vector<std::uint32_t>> collider_places_;  ///< By archetype.
};

/// Stands it on the new ground. It fails if the world no longer reaches that far.
bool stand(Entity& entity, const Step& step) {
  const Pose pose = step.pose(entity);
  const Locomotion locomotion = step.locomotion(entity);
  if (!step.terrain.in_bounds(pose.at)) return false;
  const std::optional<Position> ground = locomotion.placed_at(pose.at);
  if (!ground) return false;
  if (*ground != pose.at) place(entity, pose, step);
  Fall& fall = step.entities.details.edit(entity).fall;
  if (!locomotion.falls()) fall = {};
  fall.loose |= locomotion.falls() && !locomotion.begin(*ground, {}).grounded;
  return true;
}

bool have_same_ground(const Game& a, const Game& b) {
  return a.gravity == b.gravity && a.bounds.min == b.bounds.min && a.bounds.max == b.bounds.max &&
         (a.map ? a.map->hash() : 0) == (b.map ? b.map->hash() : 0);
}

}  // namespace

tl::expected<World, std::vector<Flaw>> World::patched(std::shared_ptr<const Game> game,
                                                      std::vector<std::string>& notes) const {
  const Parts& old = *parts_;
  std::vector<Flaw> flaws = check(*game);
  if (flaws.empty()) flaws = objections_to(*game, old.entities());
  if (!flaws.empty()) return tl::unexpected(std::move(flaws));

  storage::Encoder encoder(*old.dictionary);
  {
    WorldRecord world = storage::capture(save().data_->world);
    storage::GameManifest outline = storage::outline_for(world.entities, *old.rules);
    encoder.put(1, std::pair(std::move(world), std::move(outline)));
  }
  const auto dictionary = std::make_shared<const storage::Dictionary>(*game);
  const auto rules = std::make_shared<const Rules>(std::move(game));
  storage::Decoder decoder(encoder.bytes(), *dictionary);
  std::pair<WorldRecord, storage::GameManifest> read;
  const bool whole = decoder.get(1, read);
  WorldRecord& world = read.first;
  const Flaw unfit{"game", "does not fit what is in the room"};
  if (!whole) return tl::unexpected(std::vector{unfit});

  Migration migration(std::move(read.second), decoder, *rules);
  migration.fit(world);
  WorldPatch(world, *old.rules->game, *rules->game, migration).run();
  if (!is_sound(world, *rules->game)) return tl::unexpected(std::vector{unfit});

  World next(Checkpoint(std::make_shared<const Checkpoint::Data>(Checkpoint::Data{
      rules, dictionary, std::make_shared<const Terrain>(*rules->game, world.globals.named_walls),
      old.simd, storage::restore(world, *rules)})));
  next.set_rules_version(old.corrections.version);
  Step step = next.parts_->step();
  step.scripts = nullptr;  // No handler runs between two ticks.
  const bool same_ground = have_same_ground(*old.rules->game, step.game);
  for (const EntityRecord& record : world.entities) {
    migration.finish(record, step);
    if (stand(step.entities[record.slot], step) || same_ground) continue;
    return tl::unexpected(std::vector<Flaw>{
        {step.game.map ? "game.map" : "game.bounds",
         "would leave entity " + std::to_string(index_of(record.id)) + " outside the world"}});
  }
  notes = migration.notes();
  return next;
}

}  // namespace riposte
