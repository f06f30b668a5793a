function archetype.ogre.choose_target(e)
  local enemies = find{ at = e.self, radius = 8, enemies_of = e.self }
  table.sort(enemies, function(a, b) return a.health < b.health end)
  e.target = enemies[1]
end

function archetype.ogre.on_think(e)
  if e.self.health > 10 then return end
  e.handled = true
  e.self:cancel()
  e.self:go_to{ 10, 0 }
end
