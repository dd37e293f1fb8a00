// Compiles a kernel's schedule to the module that stoa/kernel.h describes.
#ifndef STOA_EMIT_H
#define STOA_EMIT_H

#include "kernel/run/instance.h"

// Sets the kernel's `module`, which must be freed even after a failure.
stoa_status stoa_emit_module(stoa_kernel *kernel);

#endif
