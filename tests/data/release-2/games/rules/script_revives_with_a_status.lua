function room.on_death(e)
  e.self:revive{ health = 30 }
  e.self:add_status("invulnerable", { duration = 2 })
  for _, name in ipairs(e.self:skills()) do
    e.self:set_cooldown(name, 0)
  end
end
