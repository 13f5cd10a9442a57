add_contender(faulty faulty.c)
target_link_libraries(assoc_faulty PRIVATE assoc_spinlock ${CMAKE_DL_LIBS})
foreach(fault leak unretained nonatomic uncleared)
  add_test(NAME bench.finds-${fault} COMMAND bench_check $<TARGET_FILE:assoc_faulty> 1)
  set_tests_properties(bench.finds-${fault} PROPERTIES
                       ENVIRONMENT FAULT=${fault} PASS_REGULAR_EXPRESSION "not so: ")
endforeach()
add_test(NAME bench.finds-no-fault COMMAND bench_check $<TARGET_FILE:assoc_faulty> 1)

# At these sizes the figures mean nothing, but each experiment still audits its results.
foreach(case "growth;largest;1000" "hosts;weak;16" "hosts;walks;1000" "memory;footprint;1000"
             "memory;with_objects;100" "membarrier;one_set_in;10" "readers;parked;4"
             "sweep;assigned;1000" "sweep;retained;1000" "writers;one_object;1000"
             "writers;threadless;100")
  list(POP_FRONT case program name size)
  add_test(NAME bench.${program}-${name} COMMAND bench_${program} $<TARGET_FILE:assoc> ${name} ${size})
  set_tests_properties(bench.${program}-${name} PROPERTIES TIMEOUT 60)
endforeach()

add_test(NAME bench.calls COMMAND bench_calls $<TARGET_FILE:assoc> 16)
foreach(workload get retained replace)
  add_test(NAME bench.sized-${workload} COMMAND bench_instructions $<TARGET_FILE:assoc> ${workload}:300 1000)
endforeach()

find_package(Python3 3.10 REQUIRED)
add_test(NAME bench.driver COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/driver_test.py)
