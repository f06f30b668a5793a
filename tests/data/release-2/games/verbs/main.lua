-- Each message tries one thing that a script can leave in a room's state or results.
local acts = {}

function acts.keep(u)
  room.score = room.score + 1
  u.mark = u.position
  u:after(3600, "later", u)
  after(3600, "later", "騎士")
  u:set_property("title", "keeper", "team")
  u:set_threat(u, 1)
  report("kept", { who = u, at = u.position, score = room.score, sure = true })
end

function acts.call(u)
  spawn{ archetype = "imp", owner = u, at = u, lasts = 3600, commandable = true, status = "ward" }
  spawn{ copy_of = u, owner = u, lasts = 3600 }
  set_wall{ name = "gate", points = { { -9, 1 }, { -8, 1 } }, thickness = 0.2, height = 2 }
end

function acts.fail()
  error("as asked")
end

function acts.finish(u)
  end_match(u.team)
end

function room.on_message(e)
  if acts[e.text] then acts[e.text](e.self) end
end

function timer.later(e)
  print(e.value)
end

function status.burn.on_pulse(e)
  e.status.count = e.status.count + 1
end

function skill.charge.on_cast(e)
  e.cast.note = "charging"
end
