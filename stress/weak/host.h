/* The store's host: it makes a scenario's calls, and checks what they come to. Each
 * call starts as if with a seq_cst access, so the history's clock is one that C11 recognises. */
#ifndef WEAK_HOST_H
#define WEAK_HOST_H

#include <script/script.h>

/* Starts an execution, of a random script if that is NULL. With `explain`, a history that is not
 * linearizable is printed. */
void host_set_up(const struct script *script, bool explain);
void host_run_thread(void);
void host_tear_down(void);

#endif
