function status.invoked.on_cast(e)
  if e.attack then return end
  e.cast.empowered = true
  e.status:remove()
end

function archetype.oracle.on_hit(e)
  if e.target:is("hero") and e.damage + e.absorbed > 0 then
    e.self:reduce_cooldown("invoke", e.attack and 1 or 2)
  end
end
