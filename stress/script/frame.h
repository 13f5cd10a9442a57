/* What a script's operations mean, as calls of the shared runtime. */
#ifndef STRESS_SCRIPT_FRAME_H
#define STRESS_SCRIPT_FRAME_H

#include "script.h"

#include <runtime/call.h>

struct frame {
    struct call call; /* first, so that the runtime's innermost call is a frame */
    const struct operation *operation;
    const struct operation *nested; /* to run in a callback, until it has */
};

/* Leaves to the host the value to store, what to expect, and where to note the call. The object is
 * NULL if the call covers them all. */
struct frame frame_of(const struct operation *operation);

bool verb_stores_a_value(enum verb verb);

/* If the frame's call walks, this is how: through the first `objects` of the store unless it has an
 * object, and through `keys` keys of each. */
bool frame_walks(const struct frame *frame);
struct visit frame_visit(const struct frame *frame, size_t objects, unsigned keys,
                         struct sighting *seen);

/* Performs the nested operation, if that has yet to run. The second does so if this event of the
 * running call is the moment for it. */
void frame_run_nested(struct frame *frame);
void frame_observe(enum event event, const void *subject);

/* Applies the script's settings to `knobs`, which holds the defaults, and to the fake system.
 * Returns a store's config. */
assoc_config script_configure(const struct script *script);

/* Each checker supplies these. The first performs the nested operations too. */
void host_perform(const struct operation *operation);
void *host_allocate(void *context, size_t size, size_t alignment);
void host_deallocate(void *context, void *block, size_t size, size_t alignment);
/* A sweep has condemned an entry, and the history dates the clear from now. */
void host_note_verdict(void);

#endif
