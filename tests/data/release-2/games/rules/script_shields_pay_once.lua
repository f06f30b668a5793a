function status.spell_shield.before_struck(e)
  e.outcome = "immune"
  e.status:remove()
end

function status.mana_shield.before_hurt(e)
  local taken = math.min(e.damage, e.self.mana)
  e.self:gain("mana", -taken)
  e.damage = e.damage - taken
end
