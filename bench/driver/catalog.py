"""What is measured. The workloads themselves are in measure/workloads.c."""

from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build" / "bench"


@dataclass(frozen=True)
class Workload:
    title: str  # for a reader who has not seen the names
    work: str


WORKLOADS = {
    "get": Workload("a borrowed get", "borrowed get; 1,024 shared objects x 2 keys"),
    "get_one": Workload("get, all on one key", "borrowed get; every thread on one key"),
    "get_1m": Workload("get, 1 million objects", "borrowed get; 1 million shared objects x 1 key"),
    "get_4": Workload("get, 4 keys an object", "as get, with 4 keys an object"),
    "get_wide": Workload("get, 64 keys an object", "borrowed get; 16 shared objects x 64 keys"),
    "miss": Workload("get, nothing there", "as get, on 1,024 other objects that have nothing"),
    "retained": Workload("retaining get", "retaining get; 512 objects x 2 keys a thread"),
    "atomic": Workload(
        "atomic get", "as retained, by assoc_get under ASSOC_RETAIN, which also autoreleases"
    ),
    "replace": Workload("a set over a value", "set over a value; 512 objects x 2 keys a thread"),
    "replace_4": Workload("set, 4 keys an object", "as replace, with 4 keys an object"),
    "mixed": Workload("gets with 5% sets", "as get, with 5% sets"),
    "mixed_retained": Workload(
        "retaining gets with 10% sets", "as get, with retaining gets and 10% sets"
    ),
    "zipf": Workload(
        "5% sets, a few hot objects", "as mixed, with objects drawn by Zipf's law (exponent 0.99)"
    ),
    "lifecycle": Workload(
        "an object's life, 2 keys", "dispose, 2 sets, 4 gets; 512 objects a thread"
    ),
    "lifecycle_4": Workload(
        "an object's life, 4 keys", "as lifecycle, with 4 keys: dispose, 4 sets, 8 gets"
    ),
    "lifecycle_8": Workload(
        "an object's life, 8 keys", "as lifecycle, with 8 keys: dispose, 8 sets, 16 gets"
    ),
    "generation": Workload(
        "256 lives at once, 1 to 8 keys",
        "a thread builds 256 objects, then all die; half have 1 key, a quarter 2, the rest 3 to 8; "
        "each key is missed, set, then read",
    ),
    "fresh": Workload(
        "lives at new addresses, 1 key", "set, dispose; 512 live a thread, no address reused"
    ),
}
QUICK_WORKLOADS = ["get", "miss", "retained", "replace", "mixed", "lifecycle"]
LATENCY_WORKLOADS = ["mixed_retained", "fresh"]
# No thread writes what another reads, so many can run them with no lock at all.
RACE_FREE_WORKLOADS = [
    name for name in WORKLOADS if name.startswith(("get", "miss", "retained", "atomic", "replace"))
]

SECTION_NAMES = [
    "throughput", "sizes", "calls", "instructions", "membarrier", "latency", "memory", "growth",
    "writers", "readers", "hosts", "sweep", "sharing",
]
# Every other section runs the program of its own name.
PROGRAMS = {"sizes": ["throughput", "memory"]}
# Other work on the machine cannot change these figures, so their programs run side by side.
COUNTED_SECTIONS = ["calls", "instructions", "sharing"]

OBJECT_COUNTS = [100, 300, 1_000, 3_000, 10_000, 30_000, 100_000, 300_000, 1_000_000]

RELEASES = {"0.1.0": "d792b93", "0.2.0": "c01e72f"}  # each one's commit, and the latest last

SUBJECT = "libassoc"
LOCKS = ["spinlock", "backoff", "mutex", "striped", "striped_mutex"]
LIMIT = "unlocked"
PEERS = {
    "boost": "Boost 1.83 or later",
    "tbb": "oneTBB",
    "libcuckoo": "libcuckoo",
    "lfht": "liburcu-cds",
    "g_dataset": "GLib",
}
CONTENDERS = [SUBJECT, *LOCKS, LIMIT, *PEERS]
RIVALS = [*LOCKS, *PEERS]  # every other contender that is safe with threads
