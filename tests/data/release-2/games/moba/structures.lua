-- Towers, cores and the end of the match.

local TOWER_RANGE = 8

local function enemy_structures(hero)
  local standing = {}
  for _, structure in ipairs(find{ with_tags = "structure", enemies_of = hero }) do
    if structure.alive then table.insert(standing, structure) end
  end
  return standing
end

-- riposte-sim's bots go where this property says: to their lane's tower, and then to the core.
function show_objective(hero)
  local goal
  for _, structure in ipairs(enemy_structures(hero)) do
    local in_lane = math.abs(structure.position.x - hero.lane) < 10
    if structure.archetype == "core" then
      goal = goal or structure
    elseif in_lane then
      goal = structure
    end
  end
  if goal then hero:set_property("objective", goal.position.x .. " " .. goal.position.z) end
end

-- A tower leaves the minions for a hero who hurts one of its own.
function call_towers(victim, culprit)
  for _, tower in ipairs(find{ at = culprit, radius = TOWER_RANGE, allies_of = victim, archetype = "tower" }) do
    tower.culprit = culprit
  end
end

function archetype.tower.choose_target(e)
  local culprit = e.self.culprit
  if not culprit then return end
  if culprit.alive and distance(e.self, culprit) <= TOWER_RANGE and e.self:sees(culprit) then
    e.target = culprit
  else
    e.self.culprit = false
  end
end

function archetype.tower.on_death(e)
  for _, core in ipairs(find{ archetype = "core", allies_of = e.self }) do
    core:remove_status("invulnerable")
  end
  for _, hero in ipairs(find{ with_tags = "hero", enemies_of = e.self }) do
    show_objective(hero)
  end
end

function archetype.core.on_death(e)
  for _, hero in ipairs(find{ with_tags = "hero" }) do
    report("score", { hero = hero, team = hero.team, level = hero.level, gold = hero.gold })
  end
  end_match(e.self.team == "blue" and "red" or "blue")
end
