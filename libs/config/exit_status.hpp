// What the programs exit with.
#pragma once

namespace riposte::exit_status {

inline constexpr int done = 0;
inline constexpr int check_failed = 1;
inline constexpr int unusable_input = 2;
/// A load test proves nothing, because the tester itself fell short.
inline constexpr int invalid_run = 3;

}  // namespace riposte::exit_status
