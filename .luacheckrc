-- What a game's scripts can use; see docs/script-reference.md. luacheck reads this file as Lua.
stds.riposte = {
  globals = { "skill", "projectile", "status", "archetype", "trigger", "timer", "room" },
  read_globals = {
    "find", "distance", "bearing", "ahead", "is_clear", "spawn", "set_wall", "after", "cancel_timer",
    "report", "end_match", "set_relation",
    "assert", "error", "ipairs", "pairs", "print", "select", "tonumber", "tostring", "type",
    "math", "string", "table",
  },
}
std = "riposte"
max_line_length = 120
-- A function that a file leaves global is for other files and for expressions.
allow_defined_top = true
ignore = { "131" }

-- Its functions are declarations, with no bodies, and its lines are the reference's.
files["schema/riposte.lua"] = { std = "+lua54", max_line_length = false, ignore = { "12.", "14.", "21.", "24." } }
