// Checks a kernel's code, and turns it into a program.
#ifndef STOA_LOWER_H
#define STOA_LOWER_H

#include "kernel/run/instance.h"

// Fills in the program, the effects, the log's sites and the sources of a new kernel.
stoa_status stoa_lower(stoa_kernel *kernel, const stoa_kernel_options *options);

#endif
