# The second program runs on a library tuned to make rare paths common.
foreach(variant "" _tiny)
  add_executable(reaper_tests${variant} calls.c exceptions.cpp host.c main.c threads.c)
  target_link_libraries(reaper_tests${variant} PRIVATE test_basics assoc${variant} Threads::Threads)
  add_dependencies(core_tests reaper_tests${variant})
endforeach()
foreach(clause P1 P2 P3 P4)
  add_core_test(reaper.${clause} reaper_tests ${clause})
endforeach()
add_core_test(reaper.tiny reaper_tests_tiny P2)
set_tests_properties(reaper.P3 PROPERTIES COST 50) # the longest starts first
