-- Gold, levels and the shop.

-- What each is worth, in gold to its killer and in experience to the enemy heroes who are near.
local BOUNTIES = { soldier = 20, archer = 15, wolf = 40, ogre = 120, ward = 30, tower = 250 }
local HERO_BOUNTY = 200
local TOP_LEVEL = 10
local FIRST_SKILLS = {
  warden = "hook", ranger = "piercing_arrow", mage = "starfall", assassin = "lunge", cleric = "barrier",
}
local ITEMS = {
  sword = { price = 300, attribute = "attack_damage", amount = 20 },
  staff = { price = 300, attribute = "power", amount = 30 },
  plate = { price = 250, attribute = "armor", amount = 25 },
}

local function pay(hero, gold)
  hero.gold = hero.gold + gold
  hero:set_property("gold", hero.gold)
end

local function teach(hero, experience)
  hero.experience = hero.experience + experience
  while hero.level < TOP_LEVEL and hero.experience >= 100 * hero.level do
    hero.experience = hero.experience - 100 * hero.level
    hero.level = hero.level + 1
    hero:add_attribute("max_health", 70)
    hero:add_attribute("attack_damage", 8)
    hero:add_attribute("power", 10)
    hero:set_skill(FIRST_SKILLS[hero.archetype], math.min(1 + hero.level // 3, 3))
    hero:set_property("level", hero.level, "everyone")
  end
end

function room.on_death(e)
  local bounty = e.self:is("hero") and HERO_BOUNTY or BOUNTIES[e.self.archetype] or 0
  if e.killer and e.killer:is("hero") and e.killer ~= e.self then pay(e.killer, bounty) end
  for _, helper in ipairs(e.self:is("hero") and e.assists or {}) do
    if helper:is("hero") then pay(helper, bounty // 2) end
  end
  local near = find{ at = e.self, radius = 14, enemies_of = e.self, with_tags = "hero" }
  for _, hero in ipairs(near) do
    teach(hero, bounty // #near)
  end
end

-- The hero's player sees this property, and nobody else does.
function show_shop(hero, words)
  hero:set_property("shop", words or 'say "buy sword", "buy staff" or "buy plate"')
end

-- A player says "buy sword", while it is dead or at its core.
function room.on_message(e)
  local hero, words = e.self, string.split(e.text:lower())
  local item = words[1] == "buy" and ITEMS[words[2] or ""]
  if not item then return show_shop(hero) end
  if hero.gold < item.price then return show_shop(hero, "the " .. words[2] .. " costs " .. item.price) end
  local at_home = #find{ at = hero, radius = 10, allies_of = hero, archetype = "core" } > 0
  if hero.alive and not at_home then return show_shop(hero, "go back to your core to buy") end
  pay(hero, -item.price)
  hero:add_attribute(item.attribute, item.amount)
  show_shop(hero, "you have bought the " .. words[2])
end

-- Minions grow by 25% a minute, so that no match lasts for ever.
for _, name in ipairs{ "soldier", "archer" } do
  archetype[name].on_spawn = function(e)
    e.self:add_attribute("attack_damage", e.self.attack_damage * room.time / 240)
  end
end
