// Turns a program into the module that stoa/kernel.h describes.
#ifndef STOA_EMIT_H
#define STOA_EMIT_H

#include "kernel/program/program.h"

// The caller frees the bytes, even after a failure.
stoa_status stoa_emit_module(const stoa_program *program, bool in_strips, stoa_bytes *module);

#endif
