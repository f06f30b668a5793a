---@meta
-- Made by make_annotations.py from docs/script-reference.md.

---@class Position
---@field x number
---@field y number
---@field z number

---@alias Place Position|number[]|Unit
---@alias Names string|string[]
---@alias Handler fun(e: Event)

---@type table<string, Handler>
timer = {}

---@param text string
---@param separators? string
---@return string[]
function string.split(text, separators) end

---@class SkillHandlers
---@field on_cast? Handler Runs when a cast has started, before its first strike. A unit hears only of those that it makes itself, and not of those that are started for it
---@field on_strike? Handler Runs when one of its strikes has gone off, whether or not it hit. Hits of that same tick come first
---@field on_interrupt? Handler Runs when it is interrupted or cancelled
---@field before_hit? Handler Runs when its strike is about to land. It can change `damage`, `critical` and `outcome`. A unit hears only of its hits on enemies
---@field on_hit? Handler Runs when its strike has landed. A unit hears only of its hits on enemies
---@field on_miss? Handler Runs when its strike was guarded, parried or evaded, or its victim was immune
---@field on_kill? Handler Runs when it has the credit for a kill

---@type table<string, SkillHandlers>
skill = {}

---@class ProjectileHandlers
---@field before_hit? Handler Runs when its strike is about to land. It can change `damage`, `critical` and `outcome`. A unit hears only of its hits on enemies
---@field on_hit? Handler Runs when its strike has landed. A unit hears only of its hits on enemies
---@field on_miss? Handler Runs when its strike was guarded, parried or evaded, or its victim was immune
---@field on_end? Handler Runs when it has ended

---@type table<string, ProjectileHandlers>
projectile = {}

---@class StatusHandlers
---@field on_cast? Handler Runs when a cast has started, before its first strike. A unit hears only of those that it makes itself, and not of those that are started for it
---@field on_strike? Handler Runs when one of its strikes has gone off, whether or not it hit. Hits of that same tick come first
---@field on_interrupt? Handler Runs when it is interrupted or cancelled
---@field before_hit? Handler Runs when its strike is about to land. It can change `damage`, `critical` and `outcome`. A unit hears only of its hits on enemies
---@field before_struck? Handler Runs when an enemy's strike is about to land on it. It can change the same, after the attacker has
---@field on_hit? Handler Runs when its strike has landed. A unit hears only of its hits on enemies
---@field on_miss? Handler Runs when its strike was guarded, parried or evaded, or its victim was immune
---@field on_help? Handler Runs when its strike has landed on an ally, or on itself
---@field before_hurt? Handler Runs when it is about to take damage from anything, after resistances and before shields. It can change `damage`
---@field on_hurt? Handler Runs when it has lost health or shield
---@field before_heal? Handler Runs when it is about to be healed by anything, even at full health. It can change `healing`
---@field before_death? Handler Runs when it is about to die. It can change `killer`, or set `health` to live on
---@field on_death? Handler Runs when it has died
---@field on_kill? Handler Runs when it has the credit for a kill
---@field on_spawn? Handler Runs when it has appeared or respawned
---@field on_message? Handler Runs when its player has sent a message
---@field on_think? Handler Runs when an NPC has its turn, on every fourth tick. It can set `handled`
---@field choose_target? Handler Runs when an NPC picks or keeps a target. It can change `target`
---@field choose_skill? Handler Runs when an NPC is about to cast. It can change `skill` and `target`
---@field on_reset? Handler Runs when an NPC has given up its fight
---@field on_add? Handler Runs when it has been added, or added again
---@field on_pulse? Handler Runs when its `pulse` has come round
---@field on_end? Handler Runs when it has ended

---@type table<string, StatusHandlers>
status = {}

---@class ArchetypeHandlers
---@field on_cast? Handler Runs when a cast has started, before its first strike. A unit hears only of those that it makes itself, and not of those that are started for it
---@field on_strike? Handler Runs when one of its strikes has gone off, whether or not it hit. Hits of that same tick come first
---@field on_interrupt? Handler Runs when it is interrupted or cancelled
---@field before_hit? Handler Runs when its strike is about to land. It can change `damage`, `critical` and `outcome`. A unit hears only of its hits on enemies
---@field before_struck? Handler Runs when an enemy's strike is about to land on it. It can change the same, after the attacker has
---@field on_hit? Handler Runs when its strike has landed. A unit hears only of its hits on enemies
---@field on_miss? Handler Runs when its strike was guarded, parried or evaded, or its victim was immune
---@field on_help? Handler Runs when its strike has landed on an ally, or on itself
---@field before_hurt? Handler Runs when it is about to take damage from anything, after resistances and before shields. It can change `damage`
---@field on_hurt? Handler Runs when it has lost health or shield
---@field before_heal? Handler Runs when it is about to be healed by anything, even at full health. It can change `healing`
---@field before_death? Handler Runs when it is about to die. It can change `killer`, or set `health` to live on
---@field on_death? Handler Runs when it has died
---@field on_kill? Handler Runs when it has the credit for a kill
---@field on_spawn? Handler Runs when it has appeared or respawned
---@field on_message? Handler Runs when its player has sent a message
---@field on_think? Handler Runs when an NPC has its turn, on every fourth tick. It can set `handled`
---@field choose_target? Handler Runs when an NPC picks or keeps a target. It can change `target`
---@field choose_skill? Handler Runs when an NPC is about to cast. It can change `skill` and `target`
---@field on_reset? Handler Runs when an NPC has given up its fight
---@field on_enter? Handler Runs when a unit has entered the map's trigger, or one of that archetype's colliders whose role is trigger
---@field on_exit? Handler Runs when the same, on leaving

---@type table<string, ArchetypeHandlers>
archetype = {}

---@class TriggerHandlers
---@field on_enter? Handler Runs when a unit has entered the map's trigger, or one of that archetype's colliders whose role is trigger
---@field on_exit? Handler Runs when the same, on leaving

---@type table<string, TriggerHandlers>
trigger = {}

---@class RoomHandlers
---@field on_cast? Handler Runs when a cast has started, before its first strike. A unit hears only of those that it makes itself, and not of those that are started for it
---@field on_strike? Handler Runs when one of its strikes has gone off, whether or not it hit. Hits of that same tick come first
---@field on_interrupt? Handler Runs when it is interrupted or cancelled
---@field before_hit? Handler Runs when its strike is about to land. It can change `damage`, `critical` and `outcome`. A unit hears only of its hits on enemies
---@field before_struck? Handler Runs when an enemy's strike is about to land on it. It can change the same, after the attacker has
---@field on_hit? Handler Runs when its strike has landed. A unit hears only of its hits on enemies
---@field on_miss? Handler Runs when its strike was guarded, parried or evaded, or its victim was immune
---@field on_help? Handler Runs when its strike has landed on an ally, or on itself
---@field before_hurt? Handler Runs when it is about to take damage from anything, after resistances and before shields. It can change `damage`
---@field on_hurt? Handler Runs when it has lost health or shield
---@field before_heal? Handler Runs when it is about to be healed by anything, even at full health. It can change `healing`
---@field before_death? Handler Runs when it is about to die. It can change `killer`, or set `health` to live on
---@field on_death? Handler Runs when it has died
---@field on_kill? Handler Runs when it has the credit for a kill
---@field on_spawn? Handler Runs when it has appeared or respawned
---@field on_message? Handler Runs when its player has sent a message
---@field on_think? Handler Runs when an NPC has its turn, on every fourth tick. It can set `handled`
---@field choose_target? Handler Runs when an NPC picks or keeps a target. It can change `target`
---@field choose_skill? Handler Runs when an NPC is about to cast. It can change `skill` and `target`
---@field on_reset? Handler Runs when an NPC has given up its fight
---@field on_start? Handler Runs when the room's first tick

---@class Event
---@field self Unit Whom the handler runs for: the caster, the holder, the timer's unit, or the one who enters the map's trigger
---@field caster? Unit Who cast, hit, or added the status. For a summon's hit it is the summon
---@field target? Unit The victim, the aimed unit, the one that stopped a projectile, the one who enters, or an NPC's target
---@field skill? string That is cast, has hit, or has added the status
---@field attack? boolean It is the cast or the strike of an attack
---@field rank integer Of the handler's skill or status
---@field cast? Cast That has led to this
---@field status? Status That the handler belongs to
---@field position? Position Of the aim, of the victim, or of a projectile's end
---@field yaw? number Of the aim or the projectile; or from the hit to its victim
---@field distance? number That a projectile has flown; or from the hit to its victim
---@field index? integer Of a strike in its skill, or of a victim among a projectile's, from 1
---@field damage? number Before a strike, its whole damage before any critical hit or resistance. Afterwards, the health lost
---@field raw_damage? number For `before_hurt` and `on_hurt`: before `damage_dealt`, any critical hit and resistance
---@field damage_type? string For `before_hurt` and `on_hurt`
---@field critical? boolean Before a strike it is nil, which leaves it to chance
---@field outcome? string landed, guarded, parried, immune or evaded
---@field absorbed? number By shields
---@field healing? number That the strike has done. In `before_heal`, all that is offered
---@field strike? boolean The hit is a skill's strike, and not a pulse or what a script or a backend has dealt
---@field pulse? string The status whose pulse has done the damage or the healing
---@field killer? Unit Who has the credit
---@field health? number In `before_death`: more than 0 keeps it alive with that much
---@field assists? Unit[] In a death
---@field victims? Unit[] All that a projectile has hit, at its end
---@field reason? string Why a status has ended: expired, removed, died, or broken for a shield or a tether
---@field text? string Of a message
---@field value any That the timer was given
---@field collider? string The archetype's own that was entered
---@field handled? boolean In `on_think`: true keeps the NPC from deciding anything until its next turn

---@class Unit
---@field id integer As clients and the backend know it
---@field alive boolean
---@field archetype string
---@field team? string
---@field position Position
---@field yaw number
---@field shield number All of its shields together
---@field npc boolean It is no player's own entity
---@field owner? Unit Of a summon
---@field target? Unit Whom it is attacking
---@field casting? string The skill that keeps it busy
---@field moving boolean It holds a direction, follows a path, or is dashing or pushed. A predicting client's strides do not count
---@field guarding boolean
---@field home? Position Where it was placed
---@field [string] any The game's own names
local Unit = {}

---It has that status, from that caster if one is given
---@param status string
---@param caster? Unit
---@return boolean
function Unit:has(status, caster) end

---@param status string
---@param caster? Unit
---@return integer
function Unit:stacks_of(status, caster) end

---0 if it lacks the status, and `math.huge` if that has no end
---@param status string
---@param caster? Unit
---@return number
function Unit:time_left(status, caster) end

---It has that tag or that trait
---@param name string
---@return boolean
function Unit:is(name) end

---They are hostile
---@param other Unit
---@return boolean
function Unit:is_enemy(other) end

---They are friendly. Neutrals are neither
---@param other Unit
---@return boolean
function Unit:is_friend(other) end

---@param group string
---@return boolean
function Unit:in_group(group) end

---With its own eyes, and not by its team's. Not in an expression
---@param other Unit
---@return boolean
function Unit:sees(other) end

---0 if it lacks the skill
---@param skill string
---@return integer
function Unit:rank_of(skill) end

---Until its next charge comes back
---@param skill string
---@return number
function Unit:cooldown_of(skill) end

---In its table
---@param enemy Unit
---@return number
function Unit:threat_of(enemy) end

---Those that it can cast, as its statuses swap them
---@return string[]
function Unit:skills() end

---Each once, oldest first
---@return string[]
function Unit:statuses() end

---Deals it an effect
---@param effect Effect
function Unit:apply(effect) end

---With no hit, so even to one that is invulnerable
---@param status string
---@param options? StatusOptions
function Unit:add_status(status, options) end

---@param status string
---@param caster? Unit
function Unit:remove_status(status, caster) end

---It starts a skill for free, as an effect's `cast` does
---@param skill string
---@param options? StartOptions
function Unit:start(skill, options) end

---It casts as a player would, with all checks and costs
---@param skill string
---@param aim? Place|number
---@param yaw? number
function Unit:cast(skill, aim, yaw) end

---It has no charge for that long. 0 gives every charge back
---@param skill string
---@param time number
function Unit:set_cooldown(skill, time) end

---@param skill string
---@param time number
function Unit:reduce_cooldown(skill, time) end

---It learns the skill if need be. 0 bars it
---@param skill string
---@param rank integer
function Unit:set_skill(skill, rank) end

---Its base, which outlasts a death
---@param attribute string
---@param value number
function Unit:set_attribute(attribute, value) end

---The same
---@param attribute string
---@param amount number
function Unit:add_attribute(attribute, amount) end

---@param resource string
---@param amount number
function Unit:set_resource(resource, amount) end

---It can be negative
---@param resource string
---@param amount number
function Unit:gain(resource, amount) end

---From 1 to its greatest, with no hit
---@param health number
function Unit:set_health(health) end

---@param team? string
function Unit:set_team(team) end

---Such as a party or a faction
---@param group string
function Unit:join_group(group) end

---@param group string
function Unit:leave_group(group) end

---@param enemy Unit
---@param threat number
function Unit:set_threat(enemy, threat) end

---Shows it to that team, or to everyone, at any range
---@param time number
---@param team? string
function Unit:reveal(time, team) end

---As text. It is for its owner, its team or everyone; the owner by default. Nil removes it
---@param name string
---@param value? any
---@param audience? string
function Unit:set_property(name, value, audience) end

---@param collider string
---@param on boolean
function Unit:switch_collider(collider, on) end

---It fails where there is no room
---@param place Place
---@param yaw? number
function Unit:teleport(place, yaw) end

---@param options? ReviveOptions
function Unit:revive(options) end

---Only an NPC or a summon
function Unit:despawn() end

---It chases and attacks
---@param target Unit
function Unit:attack(target) end

---By a path
---@param place Place
function Unit:go_to(place) end

---It marches
---@param route Place|Place[]
---@param patrol? boolean
function Unit:attack_move(route, patrol) end

---Nil stops it
---@param yaw? number
function Unit:walk(yaw) end

---@param yaw number
function Unit:face(yaw) end

---Ends its cast, its attack and its march
function Unit:cancel() end

---Sets one of its timers, for the next tick at the soonest
---@param time number
---@param timer string
---@param value? any
function Unit:after(time, timer, value) end

---@param timer string
function Unit:cancel_timer(timer) end

---@class Cast
---@field caster Unit
---@field skill string
---@field rank integer
---@field origin Position Where its caster stood
---@field position Position Of its aim
---@field yaw number Of its aim
---@field target? Unit The aimed unit
---@field held number How long it was held, or has been so far
---@field move_order? number The last yaw along which its caster was told to walk during it
---@field [string] any The game's own names

---@class Status
---@field name string
---@field caster? Unit Who added it last
---@field rank integer
---@field stacks integer
---@field shield number What is left of it
---@field remaining? number Nil if it has no end
---@field [string] any The game's own names
local Status = {}

---@param changes StatusChanges
function Status:set(changes) end

function Status:remove() end

---@class Room: RoomHandlers
---@field time number Since its first tick
---@field [string] any The game's own names
room = {}

---The living in an area, nearest first and through walls. With no area, all entities, dead ones too, oldest first
---@param options? FindOptions
---@return Unit[]
function find(options) end

---@param from Place
---@param to Place
---@return number
function distance(from, to) end

---The yaw from one to the other
---@param from Place
---@param to Place
---@return number
function bearing(from, to) end

---@param from Place
---@param yaw number
---@param distance number
---@return Position
function ahead(from, yaw, distance) end

---No wall cuts the line, a metre above each
---@param from Place
---@param to Place
---@return boolean
function is_clear(from, to) end

---An NPC or a summon. Its `on_spawn` can do the rest
---@param options SpawnOptions
function spawn(options) end

---Adds, replaces or removes a named wall
---@param wall WallOptions
function set_wall(wall) end

---Each side is a unit, or the name of a group or a team. The stance is `"friendly"`, `"neutral"` or `"hostile"`; with none, the relation ends
---@param first any
---@param second any
---@param stance? string
function set_relation(first, second, stance) end

---Sets one of the room's timers
---@param time number
---@param timer string
---@param value? any
function after(time, timer, value) end

---@param timer string
function cancel_timer(timer) end

---Sends the backend up to 32 named values, each as a variable could hold
---@param name string
---@param values? table
function report(name, values) end

---With no team, it is a draw. Only the first call counts
---@param winner? string
function end_match(winner) end

---@class Effect
---@field damage? number As in the game file's effects. Damage or healing below 0 counts as 0
---@field drain? number As in the game file's effects. Damage or healing below 0 counts as 0
---@field heal? number As in the game file's effects. Damage or healing below 0 counts as 0
---@field stagger? number As in the game file's effects. Damage or healing below 0 counts as 0
---@field knockback? number As in the game file's effects. Damage or healing below 0 counts as 0
---@field pull? number As in the game file's effects. Damage or healing below 0 counts as 0
---@field knock_up? number As in the game file's effects. Damage or healing below 0 counts as 0
---@field push_time? number As in the game file's effects. Damage or healing below 0 counts as 0
---@field push_yaw? number As in the game file's effects. Damage or healing below 0 counts as 0
---@field bounce? number As in the game file's effects. Damage or healing below 0 counts as 0
---@field max_dispelled? number As in the game file's effects. Damage or healing below 0 counts as 0
---@field duration? number As in the game file's effects. Damage or healing below 0 counts as 0
---@field threat? number As in the game file's effects. Damage or healing below 0 counts as 0
---@field damage_type? string The same
---@field critical? boolean The same
---@field interrupt? boolean The same
---@field remove? Names The same
---@field dispel? Names The same
---@field status? Names The same
---@field cast? Names The same
---@field gain? table The same
---@field from? Place What it is pushed from or pulled to, in place of the caster
---@field source? Unit Who has the credit, and whose attributes count

---@class FindOptions
---@field at? Place Required for an area
---@field shape? string A circle if there is only a radius; or a sector, a triangle, a rect, a capsule or a sphere
---@field radius? number As for the game file's areas
---@field angle? number As for the game file's areas
---@field side? number As for the game file's areas
---@field length? number As for the game file's areas
---@field width? number As for the game file's areas
---@field yaw? number As for the game file's areas
---@field enemies_of? Unit It leaves out the untargetable. As with any option, nil is no filter at all
---@field allies_of? Unit It leaves out that unit itself
---@field owner? Unit Only its summons
---@field with_tags? Names
---@field without_tags? Names
---@field archetype? string
---@field max? integer The first that many

---@class SpawnOptions
---@field archetype? string Required, unless it is a copy
---@field copy_of? Unit
---@field owner? Unit
---@field team? string Its owner's by default
---@field at? Place A spawn point by default
---@field yaw? number
---@field lasts? number
---@field commandable? boolean
---@field patrol? boolean
---@field status? Names
---@field attributes? table By name
---@field variables? table By name
---@field route? Place[] Its march

---@class StatusOptions
---@field duration? number The status's own by default
---@field rank? integer The handler's by default
---@field source? Unit Who adds it

---@class StartOptions
---@field target? Unit For a skill that is aimed at a unit
---@field at? Place For one that is aimed at a point, or whose projectile is from the aim
---@field yaw? number Towards those by default
---@field rank? integer The handler's if this unit has its credit, and otherwise 1

---@class StatusChanges
---@field stacks? number 0 ends the status
---@field shield? number 0 ends the status
---@field remaining? number 0 ends the status

---@class ReviveOptions
---@field at? Place Where it lies by default
---@field yaw? number
---@field health? number

---@class WallOptions
---@field name string
---@field points? Place[] With none, it is removed
---@field thickness? number As for the game file's walls
---@field height? number As for the game file's walls
---@field base? number As for the game file's walls
