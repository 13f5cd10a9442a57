/* What unload.c loads. It leaves its store open, with tables for the reclaimer to free. */
#include "workload.h"

__attribute__((constructor)) static void on_load(void)
{
    open_store(without_allocator(host_config()));
    exercise(0, 10);
}

assoc_store *use_plugin(void);

assoc_store *use_plugin(void)
{
    churn(0);
    return store;
}
