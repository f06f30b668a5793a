-- Gold for kills, the door, and the end of the match.

local BOUNTIES = { bat = 10, skeleton = 25, gatekeeper = 100, lich = 300 }

local function show_quest(hero)
  hero:set_property("gold", hero.gold)
  hero:set_property("quest", room.door_is_open and "kill the lich in the crypt, to the north"
    or "kill the gatekeeper on the east gallery")
end

function archetype.hero.on_spawn(e)
  show_quest(e.self)
end

function room.on_death(e)
  local kind = e.self.archetype
  if e.killer and e.killer.archetype == "hero" then e.killer.gold = e.killer.gold + (BOUNTIES[kind] or 0) end
  if kind == "gatekeeper" then
    room.door_is_open = true
    set_wall{ name = "door" }
  end
  for _, hero in ipairs(find{ archetype = "hero" }) do
    show_quest(hero)
  end
  if kind == "lich" then end_match("heroes") end
end
