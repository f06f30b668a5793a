# Copies Lua's static library, with two of its calls sent to our own functions, so that a script
# gives the same results on every run and processor:
#
# - `pow`, for the `^` operator, goes to portable_math.cpp.
# - The one hash that lstate.c takes is the seed of all strings' hashes, which it draws from
#   addresses and the clock. That goes to machine.cpp. tests/script/sandbox_test.cpp guards both.
get_filename_component(folder ${OUTPUT} DIRECTORY)
execute_process(COMMAND ${OBJCOPY} --redefine-sym pow=riposte_lua_pow ${INPUT} ${OUTPUT} COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND ${AR} t ${OUTPUT} OUTPUT_VARIABLE members COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCH "lstate[^\n]*" state "${members}")
execute_process(COMMAND ${AR} x ${OUTPUT} ${state} WORKING_DIRECTORY ${folder} COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND ${OBJCOPY} --redefine-sym _Z9luaS_hashPKcmj=riposte_lua_seed ${state}
  WORKING_DIRECTORY ${folder} COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND ${AR} rs ${OUTPUT} ${state} WORKING_DIRECTORY ${folder} COMMAND_ERROR_IS_FATAL ANY)
