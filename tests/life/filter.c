#include "filter.h"

#include "check.h"

#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>

enum { MAX_CALLS = 64 };

static void install(const int *numbers, size_t count, unsigned listed, unsigned others)
{
    require(count <= MAX_CALLS);
    struct sock_filter steps[MAX_CALLS + 3] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr))};
    for (size_t i = 0; i < count; i++)
        steps[1 + i] =
            (struct sock_filter)BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, numbers[i], count - i, 0);
    steps[count + 1] = (struct sock_filter)BPF_STMT(BPF_RET | BPF_K, others);
    steps[count + 2] = (struct sock_filter)BPF_STMT(BPF_RET | BPF_K, listed);
    require(!prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0));
    require(!prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){count + 3, steps}));
}

void refuse_system_calls(const int *numbers, size_t count)
{
    install(numbers, count, SECCOMP_RET_ERRNO | ENOSYS, SECCOMP_RET_ALLOW);
}

void allow_only_system_calls(const int *numbers, size_t count)
{
    install(numbers, count, SECCOMP_RET_ALLOW, SECCOMP_RET_KILL_PROCESS);
}
