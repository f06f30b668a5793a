function skill.throw_spear.on_strike(e)
  if e.cast.move_order then e.self:start("hop", { yaw = e.cast.move_order }) end
end

function skill.rip.on_hit(e)
  e.target:remove_status("speared", e.self)
end

function skill.rip.on_kill(e)
  if e.cast.refunded then return end
  e.cast.refunded = true
  e.self:gain("mana", 30)
  e.self:set_cooldown("rip", 0)
end

function skill.send_scout.on_strike(e)
  spawn{ archetype = "scout", owner = e.self, at = e.self, variables = { far_point = e.cast.position } }
end

-- A lap is two legs: out and back.
function archetype.scout.on_think(e)
  local scout = e.self
  e.handled = true
  for _, hero in ipairs(find{ at = scout, radius = 5, enemies_of = scout, with_tags = "hero" }) do
    if scout:sees(hero) then hero:reveal(4, scout.team) end
  end
  if scout.moving then return end
  scout.legs = scout.legs + 1
  if scout.legs > 6 then
    scout:despawn()
  else
    scout:go_to(scout.legs % 2 == 1 and scout.far_point or scout.home)
  end
end

function skill.bond.on_hit(e)
  e.self.partner = e.target
  e.target.partner = e.self
end

function status.bonded.on_hit(e)
  if not e.attack or e.target:has("bond_spent") then return end
  if e.target:has("bond_mark", e.self.partner) then
    e.target:apply{ damage = 0.05 * e.target.max_health }
    e.target:add_status("bond_spent")
  else
    e.target:add_status("bond_mark", { source = e.self })
  end
end

function skill.rescue.on_strike(e)
  e.self.partner:apply{ pull = 11, status = "rescued" }
end
