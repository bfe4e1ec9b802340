// profile.h: the counters of a program that was built with --profile-generate.
#pragma once
#include <stdint.h>

enum { CILC_PROFILE_VERSION = 1, CILC_PROFILE_SLOTS = 12 };

typedef struct {
    const void *target; // A method table, or a delegate's function.
    uint64_t count;
} CilcProfileSlot;

// One virtual, interface or delegate call.
typedef struct {
    uint64_t total;
    CilcProfileSlot slots[CILC_PROFILE_SLOTS];
} CilcProfileSite;

// Names are printable ASCII without quotes or backslashes, so they go into JSON as they are.
typedef struct {
    const char *name;
    const uint64_t *counts; // The sites follow them.
    uint64_t checksum;
    uint32_t count_count, site_count;
} CilcProfiledFunction;

typedef struct {
    const void *target;
    const char *name;
} CilcProfileName;

// Gives the portable name of each method that the JIT has compiled.
typedef void CilcMethodLister(void (*visit)(void *context, const char *name), void *context);
CilcMethodLister cilc_jit_list_methods;

typedef struct {
    const CilcProfiledFunction *functions;
    const CilcProfileName *names;
    CilcMethodLister *list_run_time_methods; // NULL in a program without the JIT.
    uint64_t function_count, name_count;
} CilcProfile;

// Arranges for the profile to be written at exit.
void cilc_profile_start(const CilcProfile *counters);

void cilc_profile_call(CilcProfileSite *site, const void *target);
