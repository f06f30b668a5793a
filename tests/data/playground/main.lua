function room.on_message(e)
  if e.text == "win" then end_match(e.self.team) end
  e.self:set_property("last_words", e.text)
end
