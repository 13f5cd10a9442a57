#include "snapshot.h"

#include "arena.h"

#include <dlfcn.h>
#include <err.h>
#include <link.h>
#include <runtime/call.h>
#include <string.h>

enum {
    REGIONS = 5,
    LIBRARY_BYTES = 1 << 18, /* with room for coverage data */
    SNAPSHOT_BYTES = 2 * ARENA_BYTES + LIBRARY_BYTES,
};

extern char __start_rewound[], __stop_rewound[];

static struct region {
    void *start;
    size_t size;
} library_data;

static struct {
    struct region regions[REGIONS];
    char bytes[SNAPSHOT_BYTES];
} snapshots[SNAPSHOTS];

static int find_library(struct dl_phdr_info *object, size_t size, void *unused)
{
    (void)size, (void)unused;
    if (!strstr(object->dlpi_name, EXPLORED_LIBRARY))
        return 0;
    for (const ElfW(Phdr) *segment = object->dlpi_phdr;
         segment < object->dlpi_phdr + object->dlpi_phnum; segment++) {
        void *start = (void *)(object->dlpi_addr + segment->p_vaddr);
        if (segment->p_type == PT_LOAD && (segment->p_flags & PF_W))
            library_data = (struct region){start, segment->p_memsz};
    }
    return 1;
}

void snapshot_init(void)
{
    dl_iterate_phdr(find_library, NULL);
    if (!library_data.start || library_data.size > LIBRARY_BYTES)
        errx(2, "cannot find the variables of %s", EXPLORED_LIBRARY);
    snapshot_save(SNAPSHOT_PRISTINE);
}

void snapshot_save(enum snapshot snapshot)
{
    struct region *regions = snapshots[snapshot].regions;
    regions[0] = (struct region){__start_rewound, (size_t)(__stop_rewound - __start_rewound)};
    regions[1] = library_data;
    regions[2] = (struct region){&store, sizeof(void *)};
    regions[3].start = arena_state(&regions[3].size);
    regions[4].start = pool_state(&regions[4].size);
    char *bytes = snapshots[snapshot].bytes;
    for (unsigned i = 0; i < REGIONS; bytes += regions[i++].size)
        memcpy(bytes, regions[i].start, regions[i].size);
}

void snapshot_restore(enum snapshot snapshot)
{
    const struct region *regions = snapshots[snapshot].regions;
    const char *bytes = snapshots[snapshot].bytes;
    for (unsigned i = 0; i < REGIONS; bytes += regions[i++].size)
        memcpy(regions[i].start, bytes, regions[i].size);
}
