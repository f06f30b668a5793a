function archetype.cryomancer.on_hit(e)
  if not e.attack then e.target:add_status("chilled") end
end

function status.cold_curse.on_end(e)
  if e.reason == "expired" then e.self:apply{ status = "stun", duration = 1.8 } end
end

function status.in_vortex.before_hurt(e)
  if e.damage_type == "magic" then e.damage = e.damage * 1.16 end
end

function rime_is_ready(unit)
  return unit:has("rime") and not unit:has("rime_spent")
end

function skill.ice_shard.on_cast(e)
  e.cast.empowered = rime_is_ready(e.self)
  if e.cast.empowered then e.self:add_status("rime_spent") end
end
