// `RIPOSTE_FOR_EACH(f, x, a, b)` becomes `f(x, a), f(x, b)`, for up to 80 items.
#pragma once

// A macro cannot call itself, so each item defers the rest to one more scan of the result.
#define RIPOSTE_FOR_EACH(f, x, ...) RIPOSTE_SCAN_64(RIPOSTE_FIRST_ITEM(f, x, __VA_ARGS__))
#define RIPOSTE_FIRST_ITEM(f, x, item, ...) \
  f(x, item) __VA_OPT__(, RIPOSTE_OTHER_ITEMS RIPOSTE_NO_ARGUMENTS(f, x, __VA_ARGS__))
#define RIPOSTE_OTHER_ITEMS() RIPOSTE_FIRST_ITEM
#define RIPOSTE_NO_ARGUMENTS ()

#define RIPOSTE_SCAN_64(...) \
  RIPOSTE_SCAN_16(RIPOSTE_SCAN_16(RIPOSTE_SCAN_16(RIPOSTE_SCAN_16(__VA_ARGS__))))
#define RIPOSTE_SCAN_16(...) \
  RIPOSTE_SCAN_4(RIPOSTE_SCAN_4(RIPOSTE_SCAN_4(RIPOSTE_SCAN_4(__VA_ARGS__))))
#define RIPOSTE_SCAN_4(...) RIPOSTE_SCAN(RIPOSTE_SCAN(RIPOSTE_SCAN(RIPOSTE_SCAN(__VA_ARGS__))))
#define RIPOSTE_SCAN(...) __VA_ARGS__
