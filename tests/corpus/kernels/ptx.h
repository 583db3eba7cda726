// One PTX instruction, whose result is the next element of `words` or `longs`. Integers keep every bit of a NaN.
#pragma once
#include "portable.h"

#define WORD(text, ...) asm(text ";" : "=r"(*words++) : __VA_ARGS__)
#define LONG(text, ...) asm(text ";" : "=l"(*longs++) : __VA_ARGS__)
#define HALF(text, ...) { u16 half; asm(text ";" : "=h"(half) : __VA_ARGS__); *words++ = half; }
