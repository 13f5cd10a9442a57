add_example(runtime main.c pool.c runtime.c)
