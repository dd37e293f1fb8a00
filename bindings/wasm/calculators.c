// Finds the functions behind the `math` export, and checks how many numbers they are given.
#include "host.h"

#include "world/world.h"

stoa_status stoa_host_find_function(stoa_world *world, const char *name, uint32_t length,
                                    uint32_t count, uint32_t *id) {
    stoa_context *context = &world->context;
    const stoa_function *function = stoa_maths_find(name, length);
    if (count < function->least_arguments || count > function->most_arguments) {
        bool few = count < function->least_arguments;
        return STOA_FAIL(context, STOA_ERROR_SHAPE, "math.%s got too %s numbers. Pass at %s %d.",
                         function->name, few ? "few" : "many", few ? "least" : "most",
                         few ? function->least_arguments : function->most_arguments);
    }
    *id = stoa_maths_id(function);
    return STOA_OK;
}
