function status.banished.on_end(e)
  if e.reason == "died" then return end
  for _, side in ipairs{ -90, 90 } do
    local at = ahead(e.self, e.self.yaw + side, 1)
    spawn{ copy_of = e.self, owner = e.caster, at = at, lasts = 11, status = "shade", commandable = true }
  end
end

function venom_damage(stacks)
  return 24 * 2 ^ (math.min(stacks, 5) - 1) + 50 * math.max(stacks - 5, 0)
end

function status.venom.on_end(e)
  if e.reason == "expired" then e.self:apply{ damage = venom_damage(e.status.stacks) } end
end

function skill.release_venom.on_hit(e)
  e.target:remove_status("venom", e.self)
end
