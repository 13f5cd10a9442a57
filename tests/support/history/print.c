#include "model.h"

#include <inttypes.h>

static void print_value(const char *before, uintptr_t value, FILE *out)
{
    if (value)
        fprintf(out, "%sv%" PRIuPTR, before, value);
    else
        fprintf(out, "%sNULL", before);
}

static void print_policy(assoc_policy policy, FILE *out)
{
    const char *name = (policy & 2)            ? "copy"
                       : (policy & 1)          ? "retain"
                       : (policy & ASSOC_WEAK) ? "weak"
                                               : "assign";
    bool nonatomic = (policy & ASSOC_RETAIN) == ASSOC_RETAIN_NONATOMIC;
    fprintf(out, " %s%s%s", name, nonatomic ? "-nonatomic" : "",
            (policy & ASSOC_SYSTEM) ? "+system" : "");
}

void history_print_call(const struct history_call *call, FILE *out)
{
    static const struct {
        const char *name;
        bool key, value, result;
    } kinds[] = {
        [CALL_SET] = {"set", true, true, false},
        [CALL_GET] = {"get", true, false, true},
        [CALL_GET_RETAINED] = {"get_retained", true, false, true},
        [CALL_GET_OR_SET] = {"get_or_set", true, true, true},
        [CALL_COMPARE_AND_SET] = {"compare_and_set", true, true, false},
        [CALL_TAKE] = {"take", true, false, true},
        [CALL_REMOVE_ALL] = {"remove_all", false, false, false},
        [CALL_DISPOSE] = {"dispose", false, false, false},
        [CALL_VISIT] = {"visit", true, false, true},
        [CALL_REMOVE_IF] = {"remove_if", true, false, false},
        [CALL_REWRITE] = {"rewrite", true, true, true},
        [CALL_MOVE] = {"move", false, false, false},
        [CALL_DEATH] = {"death", true, false, false},
        [CALL_VANISH] = {"vanish", false, false, false},
    };
    static const char *const statuses[] = {
        [ASSOC_OK] = "",
        [ASSOC_CONFLICT] = " CONFLICT",
        [ASSOC_INVALID] = " INVALID",
        [ASSOC_FORBIDDEN] = " FORBIDDEN",
        [ASSOC_NO_MEMORY] = " NO_MEMORY",
        [ASSOC_COPY_FAILED] = " COPY_FAILED",
    };
    fprintf(out, "  [%4" PRIu64 ", %4" PRId64 "] T%u %s(o%u", call->invoked,
            (int64_t)call->returned, call->thread, kinds[call->kind].name, call->object);
    if (kinds[call->kind].key)
        fprintf(out, ", k%u", call->key);
    if (call->kind == CALL_MOVE)
        fprintf(out, ", o%u", call->to);
    if (call->kind == CALL_COMPARE_AND_SET || call->expected)
        print_value(", expecting ", call->expected, out);
    if (kinds[call->kind].value)
        print_value(", ", call->value, out);
    if (call->value && call->kind != CALL_REWRITE)
        print_policy(call->policy, out);
    fprintf(out, ")%s", call->unfinished ? " unfinished" : statuses[call->status]);
    if (kinds[call->kind].result)
        print_value(" -> ", call->result, out);
    if (call->result && (call->kind == CALL_TAKE || call->kind == CALL_VISIT))
        print_policy(call->result_policy, out);
    if (call->first_association)
        fputs("; first association", out);
    for (size_t i = 0; i < call->release_count && call->release_count <= HISTORY_RELEASES; i++)
        print_value(i ? " " : "; released ", call->released[i], out);
    fputc('\n', out);
}

void model_print(const struct model *model, FILE *out)
{
    fputs("  {", out);
    for (unsigned key = 0; key < HISTORY_KEYS; key++) {
        if (!model->entries[key].value)
            continue;
        fprintf(out, " k%u", key);
        print_value("=", model->entries[key].value, out);
        print_policy(model->entries[key].policy, out);
        fputs(model->entries[key].dead ? " dead;" : ";", out);
    }
    fputs(" }\n", out);
}
