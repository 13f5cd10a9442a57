add_example(moving heap.c main.c)
