# The concurrent checks, one folder each.
add_subdirectory(history)
add_subdirectory(host)
add_subdirectory(scenarios)
add_subdirectory(record)
add_subdirectory(freeze)
add_subdirectory(script)
add_subdirectory(explore)
add_subdirectory(weak)
