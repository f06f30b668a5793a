// Lists the fields of every part of the state, for hashing and storing it.
#pragma once

#include "common/fields.hpp"
#include "world/scene.hpp"
#include "world/step.hpp"

namespace riposte {

RIPOSTE_FIELDS(Heading, x, z)
RIPOSTE_FIELDS(Remainder, x, z)
RIPOSTE_FIELDS(Beat, first, interval, times, active)
RIPOSTE_FIELDS(Timing, beats, recovers, ends)
RIPOSTE_FIELDS(Source, cast, team, rank, depth, began)
RIPOSTE_FIELDS(Touch, victim, strike, hitbox, last_held)
RIPOSTE_FIELDS(Casting, under_way, source, aim, target, timing, touches, paid, owed, lag)
RIPOSTE_FIELDS(OpenZone, id, source, strike, aim, follows, sizes, beat)
RIPOSTE_FIELDS(Flight, id, source, strike, at, from, to, along, flown, range, speed, radius, pierce,
               homing, victims, lag)
RIPOSTE_FIELDS(Held, status, source, stacks, ends, next_pulse, pulse, reacts_from, slow, shield,
               amounts)
RIPOSTE_FIELDS(Glide, to, left, own)
RIPOSTE_FIELDS(Pursuit, target, skill, chases)
RIPOSTE_FIELDS(Learnt, skill, rank, spent, recharges, period)
RIPOSTE_FIELDS(Queued, cast, expires, tried)
RIPOSTE_FIELDS(Attacker, entity, hit)
RIPOSTE_FIELDS(Attackers, hits, room)
RIPOSTE_FIELDS(Leeway, ground, up, down)
RIPOSTE_FIELDS(Suspicion, score, as_of, sounded)
RIPOSTE_FIELDS(Posed, collider, pose)
RIPOSTE_FIELDS(Entity, id, archetype, team, health, placed, pose, pose_before, colliders_on,
               staggered_until, guard_held, npc, unsettled, speed, traits, tags, saved_strides,
               heading, remainder, turning_to, glide, strides, route, pursuit, respawns, held_poses,
               posed, statuses, pools, attributes, attackers, skills, global_ready, queued, casting,
               base_attributes, leeway, displaced, staggered_at, parry_began, born, home, suspicion)
RIPOSTE_FIELDS(Random, state)
RIPOSTE_FIELDS(Roster::Listing, id, slot)
inline auto fields_of(Roster& roster) { return Roster::fields(roster); }
inline auto fields_of(const Roster& roster) { return Roster::fields(roster); }
RIPOSTE_FIELDS(Departed, entity, attributes)
RIPOSTE_FIELDS(Revealed, entity, team, ends)
RIPOSTE_FIELDS(State, tick, random, roster, echoes, zones, flights, last_hazard, departed, revealed,
               named_walls)
RIPOSTE_FIELDS(Path, from, to)
RIPOSTE_FIELDS(Stance, id, archetype, path, colliders_on, guarding, invulnerable)
RIPOSTE_FIELDS(Scene::Saved, stances, posed)

}  // namespace riposte
