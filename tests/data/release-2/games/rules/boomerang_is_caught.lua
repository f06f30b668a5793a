function projectile.a.on_end(e)
  e.self:start("back", { at = { e.position.x, e.position.z }, target = e.self })
end
