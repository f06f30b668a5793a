function room.on_message(e)
  if e.text == "ready" then
    e.self:join_group("ready")
    return
  end
  for _, other in ipairs(find{ allies_of = e.self }) do
    if other:in_group("ready") and other:is_friend(e.self) then set_relation(e.self, other, "hostile") end
  end
end
