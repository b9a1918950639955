// Stands in until code/derive.c is there.
#include "code/derive.h"

bool gs_derive_work(const gs_code_launch *launch, const gs_code_resources *resources, const gs_kernel *kernel,
                    const gs_device *device, int sms, gs_arena *arena, gs_derived_work *derived,
                    gs_error *error) {
    (void)launch, (void)resources, (void)device, (void)sms, (void)arena, (void)derived;
    return gs_fail_at(error, kernel->place, "this build cannot derive work from code");
}
