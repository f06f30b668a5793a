# The settings that every target of ours is built with.
function(riposte_target target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  # A fused multiply-add rounds differently, and would make verdicts depend on the compiler.
  target_compile_options(${target} PRIVATE
    -ffp-contract=off
    -Wall -Wextra -Wconversion -Wshadow -Wno-missing-field-initializers
    $<$<BOOL:${RIPOSTE_WERROR}>:-Werror>)
  # GCC 12 raises these falsely inside std::variant and std::string (its bugs 80635 and 105329).
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    target_compile_options(${target} PRIVATE -Wno-maybe-uninitialized -Wno-restrict)
    # In a unity build it takes each source for a header.
    if(CMAKE_UNITY_BUILD)
      target_compile_options(${target} PRIVATE -Wno-subobject-linkage)
    endif()
  endif()
  # For `base/`. tests/lint/layers.py keeps the rest of the core private.
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/core/src)
endfunction()
