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
---@field on_cast? Handler Runs when a cast has started, before its first strike. A unit's handler runs only for casts that the unit makes itself, not for skills that an effect or a script starts for it
---@field on_strike? Handler Runs when one of the cast's strikes has gone off, whether or not it hit. The hits of that same tick come first
---@field on_interrupt? Handler Runs when the cast is interrupted or cancelled
---@field before_hit? Handler Runs when the caster's strike is about to land. The handler can change `damage`, `critical` and `outcome`. A unit's handler runs only for hits on enemies
---@field on_hit? Handler Runs when the caster's strike has landed. A unit's handler runs only for hits on enemies
---@field on_miss? Handler Runs when the caster's strike was guarded, parried or evaded, or the victim was immune
---@field on_kill? Handler Runs when the skill or the unit is credited with a kill

---@type table<string, SkillHandlers>
skill = {}

---@class ProjectileHandlers
---@field before_hit? Handler Runs when the caster's strike is about to land. The handler can change `damage`, `critical` and `outcome`. A unit's handler runs only for hits on enemies
---@field on_hit? Handler Runs when the caster's strike has landed. A unit's handler runs only for hits on enemies
---@field on_miss? Handler Runs when the caster's strike was guarded, parried or evaded, or the victim was immune
---@field on_end? Handler Runs when the status or the projectile has ended

---@type table<string, ProjectileHandlers>
projectile = {}

---@class StatusHandlers
---@field on_cast? Handler Runs when a cast has started, before its first strike. A unit's handler runs only for casts that the unit makes itself, not for skills that an effect or a script starts for it
---@field on_strike? Handler Runs when one of the cast's strikes has gone off, whether or not it hit. The hits of that same tick come first
---@field on_interrupt? Handler Runs when the cast is interrupted or cancelled
---@field before_hit? Handler Runs when the caster's strike is about to land. The handler can change `damage`, `critical` and `outcome`. A unit's handler runs only for hits on enemies
---@field before_struck? Handler Runs when an enemy's strike is about to land on the unit. The handler runs after the attacker's `before_hit`, and can change the same fields
---@field on_hit? Handler Runs when the caster's strike has landed. A unit's handler runs only for hits on enemies
---@field on_miss? Handler Runs when the caster's strike was guarded, parried or evaded, or the victim was immune
---@field on_help? Handler Runs when the unit's strike has landed on an ally, or on the unit itself
---@field before_hurt? Handler Runs when the unit is about to take damage from any source, after resistances and before shields. The handler can change `damage`
---@field on_hurt? Handler Runs when the unit has lost health or shield
---@field before_heal? Handler Runs when the unit is about to be healed by any source, even at full health. The handler can change `healing`
---@field before_death? Handler Runs when the unit is about to die. The handler can change `killer`, or set `health` to keep the unit alive
---@field on_death? Handler Runs when the unit has died
---@field on_kill? Handler Runs when the skill or the unit is credited with a kill
---@field on_spawn? Handler Runs when the unit has appeared or respawned
---@field on_message? Handler Runs when the unit's player has sent a message
---@field on_think? Handler Runs when an NPC has its turn, on every fourth tick. The handler can set `handled`
---@field choose_target? Handler Runs when an NPC picks or keeps a target. The handler can change `target`
---@field choose_skill? Handler Runs when an NPC is about to cast. The handler can change `skill` and `target`
---@field on_reset? Handler Runs when an NPC has given up its fight
---@field on_add? Handler Runs when the status has been added, or added again
---@field on_pulse? Handler Runs when the status pulses, once in each `pulse` interval
---@field on_end? Handler Runs when the status or the projectile has ended

---@type table<string, StatusHandlers>
status = {}

---@class ArchetypeHandlers
---@field on_cast? Handler Runs when a cast has started, before its first strike. A unit's handler runs only for casts that the unit makes itself, not for skills that an effect or a script starts for it
---@field on_strike? Handler Runs when one of the cast's strikes has gone off, whether or not it hit. The hits of that same tick come first
---@field on_interrupt? Handler Runs when the cast is interrupted or cancelled
---@field before_hit? Handler Runs when the caster's strike is about to land. The handler can change `damage`, `critical` and `outcome`. A unit's handler runs only for hits on enemies
---@field before_struck? Handler Runs when an enemy's strike is about to land on the unit. The handler runs after the attacker's `before_hit`, and can change the same fields
---@field on_hit? Handler Runs when the caster's strike has landed. A unit's handler runs only for hits on enemies
---@field on_miss? Handler Runs when the caster's strike was guarded, parried or evaded, or the victim was immune
---@field on_help? Handler Runs when the unit's strike has landed on an ally, or on the unit itself
---@field before_hurt? Handler Runs when the unit is about to take damage from any source, after resistances and before shields. The handler can change `damage`
---@field on_hurt? Handler Runs when the unit has lost health or shield
---@field before_heal? Handler Runs when the unit is about to be healed by any source, even at full health. The handler can change `healing`
---@field before_death? Handler Runs when the unit is about to die. The handler can change `killer`, or set `health` to keep the unit alive
---@field on_death? Handler Runs when the unit has died
---@field on_kill? Handler Runs when the skill or the unit is credited with a kill
---@field on_spawn? Handler Runs when the unit has appeared or respawned
---@field on_message? Handler Runs when the unit's player has sent a message
---@field on_think? Handler Runs when an NPC has its turn, on every fourth tick. The handler can set `handled`
---@field choose_target? Handler Runs when an NPC picks or keeps a target. The handler can change `target`
---@field choose_skill? Handler Runs when an NPC is about to cast. The handler can change `skill` and `target`
---@field on_reset? Handler Runs when an NPC has given up its fight
---@field on_enter? Handler Runs when a unit has entered the map's trigger, or one of the archetype's colliders whose role is trigger
---@field on_exit? Handler Runs when a unit has left the map's trigger, or one of the archetype's colliders whose role is trigger

---@type table<string, ArchetypeHandlers>
archetype = {}

---@class TriggerHandlers
---@field on_enter? Handler Runs when a unit has entered the map's trigger, or one of the archetype's colliders whose role is trigger
---@field on_exit? Handler Runs when a unit has left the map's trigger, or one of the archetype's colliders whose role is trigger

---@type table<string, TriggerHandlers>
trigger = {}

---@class RoomHandlers
---@field on_cast? Handler Runs when a cast has started, before its first strike. A unit's handler runs only for casts that the unit makes itself, not for skills that an effect or a script starts for it
---@field on_strike? Handler Runs when one of the cast's strikes has gone off, whether or not it hit. The hits of that same tick come first
---@field on_interrupt? Handler Runs when the cast is interrupted or cancelled
---@field before_hit? Handler Runs when the caster's strike is about to land. The handler can change `damage`, `critical` and `outcome`. A unit's handler runs only for hits on enemies
---@field before_struck? Handler Runs when an enemy's strike is about to land on the unit. The handler runs after the attacker's `before_hit`, and can change the same fields
---@field on_hit? Handler Runs when the caster's strike has landed. A unit's handler runs only for hits on enemies
---@field on_miss? Handler Runs when the caster's strike was guarded, parried or evaded, or the victim was immune
---@field on_help? Handler Runs when the unit's strike has landed on an ally, or on the unit itself
---@field before_hurt? Handler Runs when the unit is about to take damage from any source, after resistances and before shields. The handler can change `damage`
---@field on_hurt? Handler Runs when the unit has lost health or shield
---@field before_heal? Handler Runs when the unit is about to be healed by any source, even at full health. The handler can change `healing`
---@field before_death? Handler Runs when the unit is about to die. The handler can change `killer`, or set `health` to keep the unit alive
---@field on_death? Handler Runs when the unit has died
---@field on_kill? Handler Runs when the skill or the unit is credited with a kill
---@field on_spawn? Handler Runs when the unit has appeared or respawned
---@field on_message? Handler Runs when the unit's player has sent a message
---@field on_think? Handler Runs when an NPC has its turn, on every fourth tick. The handler can set `handled`
---@field choose_target? Handler Runs when an NPC picks or keeps a target. The handler can change `target`
---@field choose_skill? Handler Runs when an NPC is about to cast. The handler can change `skill` and `target`
---@field on_reset? Handler Runs when an NPC has given up its fight
---@field on_start? Handler Runs when the room starts its first tick

---@class Event
---@field self Unit The unit that the handler runs for: the caster, the status's holder, the timer's unit, or the unit that enters the map's trigger
---@field caster? Unit The unit that cast, hit, or added the status. For a summon's hit, the summon
---@field target? Unit The victim, the aimed unit, the unit that stopped a projectile, the unit that enters a trigger, or an NPC's target
---@field skill? string The skill that is cast, has hit, or has added the status
---@field attack? boolean True for the cast or the strike of a skill that is an attack
---@field rank integer The rank of the handler's skill or status
---@field cast? Cast The cast that led to this event
---@field status? Status The status that the handler belongs to
---@field position? Position The cast's aim, the victim's position, or where a projectile ended
---@field yaw? number The yaw of the aim or the projectile. In a hit, the yaw from the hit's origin to the victim
---@field distance? number How far a projectile has flown, or else the distance from the hit's origin to the victim
---@field index? integer The strike's number in its skill, or the victim's number among a projectile's victims. Both count from 1
---@field damage? number Before a strike lands, its whole damage before any critical hit or resistance. Afterwards, the health lost
---@field raw_damage? number In `before_hurt` and `on_hurt`: the damage before `damage_dealt`, any critical hit and resistance
---@field damage_type? string In `before_hurt` and `on_hurt`: the name of the damage type
---@field critical? boolean Whether the hit is critical. Before a strike lands it is nil, which leaves the matter to chance
---@field outcome? string landed, guarded, parried, immune or evaded
---@field absorbed? number The damage that shields absorbed
---@field healing? number The healing that the strike has done. In `before_heal`, the whole amount that is offered
---@field strike? boolean True if the hit is a skill's strike. False for a pulse, and for a hit that a script or a backend has dealt
---@field pulse? string The status whose pulse has done the damage or the healing
---@field killer? Unit The unit that is credited with the kill
---@field health? number In `before_death`: set it above 0 to keep the unit alive with that much health
---@field assists? Unit[] In `on_death` and `on_kill`: the units that assisted in the kill
---@field victims? Unit[] In a projectile's `on_end`: all the units that it has hit
---@field reason? string Why a status has ended: expired, removed, died, or broken, which is for a shield or a tether
---@field text? string In `on_message`: the message's text
---@field value any In a timer's handler: the value that was passed to `after`
---@field collider? string In an archetype's `on_enter` and `on_exit`: the name of its collider that was entered or left
---@field handled? boolean In `on_think`: set it to true to keep the NPC from deciding anything until its next turn

---@class Unit
---@field id integer The id that clients and the backend use
---@field alive boolean
---@field archetype string
---@field team? string
---@field position Position
---@field yaw number
---@field shield number The sum of all its shields
---@field npc boolean True unless the unit is a player's own entity
---@field owner? Unit A summon's owner
---@field target? Unit The unit that it is attacking
---@field casting? string The skill that it is busy casting
---@field moving boolean True if it holds a direction, follows a path, dashes or is pushed. A predicting client's strides do not count
---@field guarding boolean
---@field home? Position Where it was placed
---@field [string] any The game's own names
local Unit = {}

---Whether the unit has the status. With `caster`, only a status from that caster counts
---@param status string
---@param caster? Unit
---@return boolean
function Unit:has(status, caster) end

---@param status string
---@param caster? Unit
---@return integer
function Unit:stacks_of(status, caster) end

---0 if the unit lacks the status, and `math.huge` if the status has no end
---@param status string
---@param caster? Unit
---@return number
function Unit:time_left(status, caster) end

---Whether the unit has that tag or trait
---@param name string
---@return boolean
function Unit:is(name) end

---Whether the two are hostile
---@param other Unit
---@return boolean
function Unit:is_enemy(other) end

---Whether the two are friendly. A neutral unit is neither a friend nor an enemy
---@param other Unit
---@return boolean
function Unit:is_friend(other) end

---@param group string
---@return boolean
function Unit:in_group(group) end

---Whether the unit itself sees the other; its team's vision does not count. An expression cannot call this
---@param other Unit
---@return boolean
function Unit:sees(other) end

---0 if the unit lacks the skill
---@param skill string
---@return integer
function Unit:rank_of(skill) end

---The time until the skill's next charge comes back
---@param skill string
---@return number
function Unit:cooldown_of(skill) end

---That enemy's threat in the unit's threat table
---@param enemy Unit
---@return number
function Unit:threat_of(enemy) end

---The skills that the unit can cast, after any swaps by its statuses
---@return string[]
function Unit:skills() end

---The unit's statuses, each named once, oldest first
---@return string[]
function Unit:statuses() end

---Applies an effect, such as damage, to the unit
---@param effect Effect
function Unit:apply(effect) end

---Adds the status without a hit, so it reaches even an invulnerable unit
---@param status string
---@param options? StatusOptions
function Unit:add_status(status, options) end

---@param status string
---@param caster? Unit
function Unit:remove_status(status, caster) end

---The unit starts the skill for free, as with an effect's `cast`
---@param skill string
---@param options? StartOptions
function Unit:start(skill, options) end

---The unit casts as a player would, with all checks and costs
---@param skill string
---@param aim? Place|number
---@param yaw? number
function Unit:cast(skill, aim, yaw) end

---Leaves the skill with no charge for that long. A time of 0 gives every charge back
---@param skill string
---@param time number
function Unit:set_cooldown(skill, time) end

---@param skill string
---@param time number
function Unit:reduce_cooldown(skill, time) end

---Sets the rank, and teaches the unit the skill if need be. Rank 0 bars the skill
---@param skill string
---@param rank integer
function Unit:set_skill(skill, rank) end

---Sets the attribute's base value, which outlasts a death
---@param attribute string
---@param value number
function Unit:set_attribute(attribute, value) end

---Adds to the attribute's base value, which outlasts a death
---@param attribute string
---@param amount number
function Unit:add_attribute(attribute, amount) end

---@param resource string
---@param amount number
function Unit:set_resource(resource, amount) end

---Adds to the resource. The amount can be negative
---@param resource string
---@param amount number
function Unit:gain(resource, amount) end

---Sets health without a hit, to a value from 1 to `max_health`
---@param health number
function Unit:set_health(health) end

---@param team? string
function Unit:set_team(team) end

---A group is, for example, a party or a faction
---@param group string
function Unit:join_group(group) end

---@param group string
function Unit:leave_group(group) end

---@param enemy Unit
---@param threat number
function Unit:set_threat(enemy, threat) end

---Shows the unit at any range to that team, or to everyone if no team is given
---@param time number
---@param team? string
function Unit:reveal(time, team) end

---Sends the value to clients as text. The audience is `"owner"` (the default), `"team"` or `"everyone"`. A nil value removes the property
---@param name string
---@param value? any
---@param audience? string
function Unit:set_property(name, value, audience) end

---@param collider string
---@param on boolean
function Unit:switch_collider(collider, on) end

---Fails if the unit does not fit at that place
---@param place Place
---@param yaw? number
function Unit:teleport(place, yaw) end

---@param options? ReviveOptions
function Unit:revive(options) end

---Removes the unit, which must be an NPC or a summon
function Unit:despawn() end

---The unit chases the target and attacks it
---@param target Unit
function Unit:attack(target) end

---The unit walks there by a path
---@param place Place
function Unit:go_to(place) end

---The unit marches along the route, and fights on the way
---@param route Place|Place[]
---@param patrol? boolean
function Unit:attack_move(route, patrol) end

---The unit walks along that yaw. Nil stops it
---@param yaw? number
function Unit:walk(yaw) end

---@param yaw number
function Unit:face(yaw) end

---Ends the unit's cast, attack and march
function Unit:cancel() end

---Sets one of the unit's timers. It fires on the next tick at the soonest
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
---@field origin Position Where the caster stood
---@field position Position The position of the aim
---@field yaw number The yaw of the aim
---@field target? Unit The aimed unit
---@field held number How long the cast was held, or has been held so far
---@field move_order? number The yaw of the last order to walk that the caster got during the cast
---@field [string] any The game's own names

---@class Status
---@field name string
---@field caster? Unit The unit that added the status most recently
---@field rank integer
---@field stacks integer
---@field shield number How much more damage the status can absorb
---@field remaining? number The time left, or nil if the status has no end
---@field [string] any The game's own names
local Status = {}

---@param changes StatusChanges
function Status:set(changes) end

function Status:remove() end

---@class Room: RoomHandlers
---@field time number The time since the room's first tick
---@field [string] any The game's own names
room = {}

---The living units in an area, nearest first; walls are ignored. With no area, all entities, dead ones too, oldest first
---@param options? FindOptions
---@return Unit[]
function find(options) end

---@param from Place
---@param to Place
---@return number
function distance(from, to) end

---The yaw from the first place to the second
---@param from Place
---@param to Place
---@return number
function bearing(from, to) end

---The point at that distance along that yaw
---@param from Place
---@param yaw number
---@param distance number
---@return Position
function ahead(from, yaw, distance) end

---True if no wall cuts the line between the points a metre above the two places
---@param from Place
---@param to Place
---@return boolean
function is_clear(from, to) end

---Spawns an NPC or a summon. Do any further setup in its `on_spawn`
---@param options SpawnOptions
function spawn(options) end

---Adds, replaces or removes a named wall
---@param wall WallOptions
function set_wall(wall) end

---Each side is a unit, or the name of a group or a team. The stance is `"friendly"`, `"neutral"` or `"hostile"`. With no stance, the relation ends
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

---Sends the backend up to 32 named values. Each can be anything that a variable can hold
---@param name string
---@param values? table
function report(name, values) end

---The winner is a team; with none, the match is a draw. Only the first call counts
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
---@field damage_type? string As in the game file's effects
---@field critical? boolean As in the game file's effects
---@field interrupt? boolean As in the game file's effects
---@field remove? Names As in the game file's effects
---@field dispel? Names As in the game file's effects
---@field status? Names As in the game file's effects
---@field cast? Names As in the game file's effects
---@field gain? table As in the game file's effects
---@field from? Place The place that the victim is pushed from or pulled to, instead of the caster
---@field source? Unit The unit that gets the credit, and whose attributes count

---@class FindOptions
---@field at? Place Required for an area
---@field shape? string circle, sector, triangle, rect, capsule or sphere. With only a `radius`, it is a circle
---@field radius? number As for the game file's areas
---@field angle? number As for the game file's areas
---@field side? number As for the game file's areas
---@field length? number As for the game file's areas
---@field width? number As for the game file's areas
---@field yaw? number As for the game file's areas
---@field enemies_of? Unit Only this unit's enemies, without the untargetable ones. As with any option, nil turns the filter off
---@field allies_of? Unit Only this unit's allies, without the unit itself
---@field owner? Unit Only this unit's summons
---@field with_tags? Names
---@field without_tags? Names
---@field archetype? string
---@field max? integer Returns at most this many, from the start of the list

---@class SpawnOptions
---@field archetype? string Required, unless `copy_of` is given
---@field copy_of? Unit
---@field owner? Unit
---@field team? string The owner's team by default
---@field at? Place A spawn point by default
---@field yaw? number
---@field lasts? number
---@field commandable? boolean
---@field patrol? boolean
---@field status? Names
---@field attributes? table Values by name
---@field variables? table Values by name
---@field route? Place[] The points that the unit marches through

---@class StatusOptions
---@field duration? number The status's own duration by default
---@field rank? integer The handler's rank by default
---@field source? Unit The unit that adds the status

---@class StartOptions
---@field target? Unit For a skill that is aimed at a unit
---@field at? Place For a skill that is aimed at a point, or whose projectile has `from = "aim"`
---@field yaw? number By default, towards `at` or `target`
---@field rank? integer By default, the handler's rank if the handler's actions are credited to this unit, and otherwise 1

---@class StatusChanges
---@field stacks? number 0 ends the status. `shield` counts only for a status that has a shield
---@field shield? number 0 ends the status. `shield` counts only for a status that has a shield
---@field remaining? number 0 ends the status. `shield` counts only for a status that has a shield

---@class ReviveOptions
---@field at? Place By default, where the unit lies
---@field yaw? number
---@field health? number

---@class WallOptions
---@field name string
---@field points? Place[] With no points, the wall is removed
---@field thickness? number As for the game file's walls
---@field height? number As for the game file's walls
---@field base? number As for the game file's walls
