/* The contract for one object, on one thread. Only a move makes objects affect each other. */
#ifndef SUPPORT_HISTORY_MODEL_H
#define SUPPORT_HISTORY_MODEL_H

#include "history.h"

struct model_entry {
    uintptr_t value; /* 0: the key is empty */
    uint32_t policy;
    bool dead; /* a weak entry's target */
};

/* All zero for a new object. */
struct model {
    struct model_entry entries[HISTORY_KEYS];
    bool noticed;      /* first_association has run since the last dispose */
    uint32_t vanished; /* a bit for each thread that a fork has left behind */
};

enum model_outcome {
    MODEL_REFUSED,  /* the call cannot have done what it did here; the model is now garbage */
    MODEL_FINISHED, /* the call took effect */
    MODEL_PASSED,   /* it has detached something, and takes another step later */
};

/* Applies one atomic step of `call`. `*releases` counts those of its releases that earlier steps
 * have used up: it starts at 0. `twin` is the model that the object may move to or from. */
enum model_outcome model_step(struct model *model, struct model *twin,
                              const struct history_call *call, size_t *releases);

/* What a key stands for (Y3). */
static inline struct model_entry model_read(const struct model *model, size_t key)
{
    return model->entries[key].dead ? (struct model_entry){0} : model->entries[key];
}

/* Does `call` leave alone every model that accepts it? */
bool model_only_reads(const struct history_call *call);

void model_print(const struct model *model, FILE *out);

#endif
