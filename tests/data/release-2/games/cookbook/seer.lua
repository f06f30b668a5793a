function archetype.seer.on_hit(e)
  if e.attack then return end
  if e.target:stacks_of("studied", e.self) < 2 then
    e.target:add_status("studied")
  else
    e.target:remove_status("studied", e.self)
    e.target:apply{ damage = 33 }
  end
end
