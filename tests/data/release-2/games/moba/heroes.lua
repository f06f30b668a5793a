-- What all five heroes share.

local LANES = { 0, -30, 30 }

local function on_spawn(e)
  local hero = e.self
  if not hero.lane then
    hero.lane = LANES[room.heroes_joined % #LANES + 1]
    room.heroes_joined = room.heroes_joined + 1
    hero:set_property("gold", hero.gold)
    hero:set_property("level", hero.level, "everyone")
  end
  show_shop(hero)
  show_objective(hero)
end

local function on_hurt(e)
  if e.caster and e.caster:is("hero") then call_towers(e.self, e.caster) end
end

local function on_death(e)
  e.self:after(4 + 2 * e.self.level, "respawn")
end

function timer.respawn(e)
  e.self:revive{ at = e.self.home }
end

for _, name in ipairs{ "warden", "ranger", "mage", "assassin", "cleric" } do
  archetype[name].on_spawn = on_spawn
  archetype[name].on_hurt = on_hurt
  archetype[name].on_death = on_death
end
