/* Runs a command as on a kernel without membarrier. liburcu looks for it while it loads, so the
 * filter has to be in place before exec. */
#include "filter.h"

#include <err.h>
#include <errno.h>
#include <linux/membarrier.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    if (argc < 2)
        errx(2, "usage: %s PROGRAM [ARGUMENT...]", argv[0]);
    refuse_system_calls((int[]){SYS_membarrier}, 1);
    if (syscall(SYS_membarrier, MEMBARRIER_CMD_QUERY, 0, 0) != -1 || errno != ENOSYS)
        errx(1, "membarrier still answers");
    execv(argv[1], argv + 1);
    err(1, "%s", argv[1]);
}
