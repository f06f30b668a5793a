function skill.cutlass.on_hit(e)
  if e.self:has("torch_spent") or not e.self:is_enemy(e.target) then return end
  e.target:add_status("torched")
  e.self:add_status("swagger")
  e.self:add_status("torch_spent")
end

function status.rotting.on_pulse(e)
  e.self:set_health(math.max(1, e.self.health - 1))
end

function archetype.barrel.before_hurt(e)
  e.self.last_blow = e.damage
  e.damage = 1
end

local BLAST = 3.5

function archetype.barrel.on_death(e)
  local owner = e.self.owner
  if e.killer ~= owner then return end
  local barrels, seen = { e.self }, {}
  for _, barrel in ipairs(barrels) do
    for _, enemy in ipairs(find{ at = barrel, radius = BLAST, enemies_of = owner }) do
      if not seen[enemy] then
        seen[enemy] = true
        enemy:apply{ damage = e.self.last_blow + 60, damage_type = "physical", source = owner }
      end
    end
    for _, other in ipairs(find{ at = barrel, radius = 2 * BLAST, owner = owner, archetype = "barrel" }) do
      if not seen[other] and distance(barrel, other) <= 2 * BLAST then
        seen[other] = true
        table.insert(barrels, other)
        other:despawn()
      end
    end
  end
  owner:remove_status("torch_spent")
end
