# gpusim-hw against a fake driver, and its kernels through the real compiler.
if(NOT TARGET gpusim-hw)
  return()
endif()

add_library(fake_driver SHARED hw/fake_driver.c)
target_include_directories(fake_driver SYSTEM PRIVATE $<TARGET_PROPERTY:gpusim_hw,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(fake_driver PRIVATE pthread)
set_target_properties(fake_driver PROPERTIES OUTPUT_NAME cuda SUFFIX .so.1
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/fake_driver)
if(CUDA_cupti_LIBRARY)
  target_sources(fake_driver PRIVATE hw/fake_cupti.c)
  target_compile_definitions(fake_driver PRIVATE HAS_CUPTI)
  add_custom_command(TARGET fake_driver POST_BUILD COMMAND ${CMAKE_COMMAND} -E create_symlink libcuda.so.1
                     $<TARGET_FILE_DIR:fake_driver>/${GPUSIM_CUPTI_NAME})
endif()

foreach(name kernel_spec_test raw_results_test)
  add_executable(${name} hw/${name}.c)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(${name} PRIVATE test_support)
  add_test(NAME ${name} COMMAND ${name})
endforeach()

find_package(Python3 COMPONENTS Interpreter)
if(Python3_FOUND)
  set(pages measure.md)
  if(CUDA_cupti_LIBRARY)
    list(APPEND pages measure_code.md)
  endif()
  foreach(page ${pages})
    add_test(NAME tests/hw/${page}
             COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/transcripts/check.py
                     --programs ${PROJECT_BINARY_DIR} ${CMAKE_CURRENT_LIST_DIR}/${page})
    set_tests_properties(tests/hw/${page} PROPERTIES
                         ENVIRONMENT LD_LIBRARY_PATH=${CMAKE_CURRENT_BINARY_DIR}/fake_driver:$ENV{LD_LIBRARY_PATH})
  endforeach()
endif()
