/* The machine as the fake system's scheduler. */
#ifndef WEAK_SYSTEM_H
#define WEAK_SYSTEM_H

#include <fake/system.h>

enum phase { SETTING_UP, RACING, TEARING_DOWN };

/* SETTING_UP starts an execution. */
void system_enter(enum phase phase);
bool system_is_racing(void);

void system_begin_thread(void);

#endif
