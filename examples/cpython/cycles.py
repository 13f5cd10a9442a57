"""The collector frees cycles through associations while other threads write to them."""

import gc
import sys
from concurrent.futures import ThreadPoolExecutor

from owners import Owner

WRITERS = 4
KEYS = 8
TURNS = 20_000
CHAIN = 100_000

died: list[None] = []


class Node(Owner):
    """In a cycle with itself from birth, so that only the collector can free it."""

    def __init__(self) -> None:
        self.finalized = False
        self[0] = self

    def __del__(self) -> None:
        self.finalized = True
        died.append(None)


class Last(Owner):
    def __del__(self) -> None:
        died.append(None)


def write(shared: Owner) -> None:
    """Makes garbage, and now and then collects it under the other writers."""
    for turn in range(TURNS):
        key = turn % KEYS
        shared[key] = Node()
        node = shared[key]
        assert isinstance(node, Node) and not node.finalized and node[0] is node
        node[1 + key] = shared
        if turn % 500 == 0:
            gc.collect()


def free_a_long_chain() -> None:
    """Each owner holds the next, so they die by recursion, which the interpreter must bound."""
    before = len(died)
    head: Owner = Last()
    for _ in range(CHAIN):
        link = Owner()
        link[0] = head
        head = link
    del head, link
    assert len(died) == before + 1, "the chain died to its end"


def main() -> None:
    assert not getattr(sys, "_is_gil_enabled")(), "the GIL is on"
    shared = Owner()
    with ThreadPoolExecutor(WRITERS) as pool:
        list(pool.map(write, [shared] * WRITERS))
    assert died, "nothing was freed while the threads wrote"

    gc.collect()
    assert len(died) == WRITERS * TURNS - KEYS, "only the values that `shared` holds are left"
    del shared
    gc.collect()
    assert len(died) == WRITERS * TURNS
    assert not any(isinstance(survivor, Owner) for survivor in gc.get_objects())
    print(f"the collector freed all {len(died)} cycles")
    free_a_long_chain()


if __name__ == "__main__":
    main()
