function archetype.mechanist.on_cast(e)
  e.cast.empowered = e.self.heat >= 50
end

-- Heat comes once the spell has gone off, so that overheating does not interrupt it.
function archetype.mechanist.on_strike(e)
  if e.attack then return end
  e.self:gain("heat", 20)
  e.self:add_status("working")
  if e.self.heat + 20 >= 100 then e.self:add_status("overheated") end
end
