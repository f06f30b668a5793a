function skill.enthrall.on_strike(e)
  local players = {}
  for _, enemy in ipairs(find{ at = e.self, radius = 100, enemies_of = e.self }) do
    if not enemy.npc and enemy ~= e.self.target then table.insert(players, enemy) end
  end
  for _ = 1, math.min(3, #players) do
    table.remove(players, math.random(#players)):apply{ status = "enthralled" }
  end
end
