"""What is measured. The workloads themselves are in measure/workloads.c."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build" / "bench"

WORKLOADS = {
    "get": "borrowed get; 1,024 shared objects x 2 keys",
    "get_one": "borrowed get; every thread on one key",
    "get_1m": "borrowed get; 1 million shared objects x 1 key",
    "get_4": "as get, with 4 keys an object",
    "get_wide": "borrowed get; 16 shared objects x 64 keys",
    "miss": "as get, on 1,024 other objects that have nothing",
    "retained": "retaining get; 512 objects x 2 keys a thread",
    "atomic": "as retained, by assoc_get under ASSOC_RETAIN, which also autoreleases",
    "replace": "set over a value; 512 objects x 2 keys a thread",
    "replace_4": "as replace, with 4 keys an object",
    "mixed": "as get, with 5% sets",
    "mixed_retained": "as get, with retaining gets and 10% sets",
    "zipf": "as mixed, with objects drawn by Zipf's law (exponent 0.99)",
    "lifecycle": "dispose, 2 sets, 4 gets; 512 objects a thread",
    "lifecycle_4": "as lifecycle, with 4 keys: dispose, 4 sets, 8 gets",
    "lifecycle_8": "as lifecycle, with 8 keys: dispose, 8 sets, 16 gets",
    "generation": "a thread builds 256 objects, then all die; half have 1 key, a quarter 2, the "
    "rest 3 to 8; each key is missed, set, then read",
    "fresh": "set, dispose; 512 live a thread, no address reused",
}
QUICK_WORKLOADS = ["get", "miss", "retained", "replace", "mixed", "lifecycle"]
LATENCY_WORKLOADS = ["mixed_retained", "fresh"]
# No thread writes what another reads, so many can run them with no lock at all.
RACE_FREE_WORKLOADS = [
    name for name in WORKLOADS if name.startswith(("get", "miss", "retained", "atomic", "replace"))
]

SECTION_NAMES = ["throughput", "instructions", "latency", "memory", "growth", "sharing"]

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
