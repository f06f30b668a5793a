function room.before_heal(e)
  e.self.spare = e.healing - (e.self.max_health - e.self.health)
  if e.self.spare > 0 then e.self:add_status("overheal", { source = e.self }) end
end

function room.on_hurt(e)
  if e.damage_type == "reflected" then return end
  e.caster:apply{ damage = e.raw_damage / 2, damage_type = "reflected", source = e.self }
end
