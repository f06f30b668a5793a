function status.mounted.on_end(e)
  if e.reason == "broken" then e.self:add_status("on_foot") end
end

function status.on_foot.on_hit(e)
  if e.self.courage + 25 < 100 then
    e.self:gain("courage", 25)
  else
    e.self:set_resource("courage", 0)
    e.self:add_status("mounted")
    e.status:remove()
  end
end

function archetype.lancer.on_cast(e)
  if e.attack and not e.self:has("flurry_spent") then
    e.self:add_status("flurry")
    e.self:add_status("flurry_spent")
  end
end

function status.flurry.before_hit(e)
  if not e.attack or e.status.attacks < 3 then return end
  local bonus = 20 + 0.04 * e.target.max_health
  e.damage = e.damage + (e.target:is("monster") and math.min(bonus, 200) or bonus)
end

function status.flurry.on_strike(e)
  if not e.attack then return end
  e.status.attacks = e.status.attacks + 1
  if e.status.attacks == 4 then e.status:remove() end
end

local LONGEST_RUN = 35

function status.stampeding.on_add(e)
  e.status.last_place = e.self.position
  e.self:go_to(e.cast.position)
end

function status.stampeding.on_pulse(e)
  local rider = e.self
  local run = math.min(e.cast.run + distance(e.status.last_place, rider), LONGEST_RUN)
  if run // 3.5 > e.cast.run // 3.5 then rider:add_status("stampede_shield") end
  e.cast.run = run
  e.status.last_place = rider.position

  local hero = find{ at = rider, radius = 4, enemies_of = rider, with_tags = "hero", max = 1 }[1]
  if hero then rider:start("trample", { target = hero }) end
  if hero or run == LONGEST_RUN or not rider.moving then
    rider:walk()
    e.status:remove()
  end
end
