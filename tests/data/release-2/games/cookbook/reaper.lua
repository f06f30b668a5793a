function archetype.reaper.on_kill(e)
  for _ = 1, e.target:is("hero") and 6 or 1 do
    e.self:add_status("feeding")
  end
end

function status.doomed.before_death(e)
  e.killer = e.status.caster
  e.status.caster:add_attribute("souls", 1)
end
