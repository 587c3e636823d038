#pragma once

#include <stddef.h>
#include <stdint.h>

/*
 * Feeds the input to the parser that its first byte picks, and aborts if a promise is broken:
 *
 *     r  a saved report, diagnosed and written in every format
 *     w  a worker's message
 *     m  a manifest, by each loader's rules
 *     t  text from /proc, a selector, or a driver's string
 */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
