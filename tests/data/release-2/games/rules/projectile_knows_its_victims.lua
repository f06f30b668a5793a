function projectile.a.before_hit(e)
  e.damage = e.damage * e.index
end

function projectile.a.on_end(e)
  report("spent", { victims = #e.victims, last = e.victims[#e.victims], distance = e.distance })
end
