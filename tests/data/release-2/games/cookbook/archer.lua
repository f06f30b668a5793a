function rate_against(target, archer)
  return target:has("singled_out", archer) and 4.5 or 1
end

function archetype.archer.on_cast(e)
  if not e.attack then e.self:add_status("tailwind") end
end

function projectile.pinning_shot.on_hit(e)
  local behind = find{ at = e.target, shape = "sector", radius = 5.75, angle = 46, yaw = e.yaw }
  for _, other in ipairs(behind) do
    local tree = other:is("tree")
    if other ~= e.target and (tree or e.self:is_enemy(other)) then
      e.target:apply{ status = "stun", duration = 1.75 }
      if not tree then other:apply{ status = "stun", duration = 1.75 } end
      return
    end
  end
end
