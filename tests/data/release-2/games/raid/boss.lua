local function dismiss_embers(boss)
  for _, ember in ipairs(find{ owner = boss }) do
    ember:despawn()
  end
end

local function enter_phase(boss, phase)
  room.phase = phase
  boss:set_property("phase", phase, "everyone")
  report("phase", { phase = phase })
end

function archetype.colossus.on_hurt(e)
  local share = e.self.health / e.self.max_health
  if room.phase == 1 and share < 0.7 then enter_phase(e.self, 2) end
  if room.phase == 2 and share < 0.3 then
    enter_phase(e.self, 3)
    e.self:add_status("enraged")
  end
end

-- Its fire goes under anyone near it but the tank.
function archetype.colossus.choose_skill(e)
  if e.skill ~= "ground_fire" then return end
  local others = {}
  for _, enemy in ipairs(find{ at = e.self, radius = 25, enemies_of = e.self }) do
    if enemy ~= e.target and e.self:sees(enemy) then table.insert(others, enemy) end
  end
  if #others > 0 then e.target = others[math.random(#others)] end
end

function archetype.colossus.on_reset(e)
  if room.phase > 1 then enter_phase(e.self, 1) end
  e.self:remove_status("enraged")
  dismiss_embers(e.self)
end

function archetype.colossus.on_death(e)
  dismiss_embers(e.self)
  end_match("raid")
end

-- riposte-sim's bots go where this property says.
function room.on_spawn(e)
  if not e.self.npc then e.self:set_property("objective", "0 0") end
end
