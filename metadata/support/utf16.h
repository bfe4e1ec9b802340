// utf16.h: conversions between UTF-8 and little-endian UTF-16. What is malformed is left out.
#pragma once
#include "metadata/support/arena.h"
#include "metadata/support/bytes.h"

// Both results have a terminator, which their size does not count.
Bytes utf16_from_utf8(Arena *arena, Bytes utf8);
Bytes utf8_from_utf16(Arena *arena, Bytes utf16);
