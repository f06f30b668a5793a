function room.on_message(e)
  e.self.motto = e.text
end
