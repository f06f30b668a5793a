function trigger.hill.on_enter(e)
  room.holder = e.self
  after(3, "win")
end

function timer.win()
  end_match(room.holder.team)
end

function room.on_message(e)
  e.self:set_property("said", e.text)
  if e.text == "oops" then
    e.self:add_status("no such status")
  end
end

function archetype.hero.before_death(e)
  if e.self.saved then return end
  e.self.saved = true
  e.health = 1
end
