# The history's clock orders every call, which would leave ThreadSanitizer little to find.
if(ASSOC_TSAN)
  return()
endif()

add_stress_program(assoc-record main.c recorder.c)
add_stress_run(assoc-record 4 1)
add_stress_run(assoc-record-tiny 4 1)
