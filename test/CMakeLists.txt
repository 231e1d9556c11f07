configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

file(GLOB entries CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *)
foreach(suite IN LISTS entries)
  if(IS_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/${suite} AND NOT suite STREQUAL "support")
    add_test(NAME ${suite}
      COMMAND ${CMAKE_COMMAND} -E env
        --modify PATH=path_list_prepend:${LLVM_TOOLS_BINARY_DIR}
        --modify PATH=path_list_append:${PROJECT_SOURCE_DIR}/.deps/test-tools/bin
        lit -sv ${CMAKE_CURRENT_BINARY_DIR}/${suite})
    # lit already uses every core.
    set_tests_properties(${suite} PROPERTIES RUN_SERIAL ON)
  endif()
endforeach()

# Other builds only compile the fuzzers, so that they are linted and do not rot.
foreach(fuzzer FuzzBaselines FuzzBuildLogs FuzzCommands FuzzSummaries)
  add_library(${fuzzer}Entry OBJECT robustness/Inputs/${fuzzer}.cpp)
  target_link_libraries(${fuzzer}Entry PUBLIC output replay)
  target_precompile_headers(${fuzzer}Entry REUSE_FROM precompiled)
  if(CMAKE_BUILD_TYPE STREQUAL "Sanitized")
    add_executable(${fuzzer} ${PROJECT_BINARY_DIR}/Precompiled.cpp)
    target_link_libraries(${fuzzer} PRIVATE ${fuzzer}Entry clang-libraries)
    target_link_options(${fuzzer} PRIVATE
      -fsanitize=fuzzer -B${LLVM_TOOLS_BINARY_DIR} -fuse-ld=lld)
  endif()
endforeach()
if(CMAKE_BUILD_TYPE STREQUAL "Sanitized")
  # Unlike -fsanitize=fuzzer-no-link, this suits the precompiled header.
  foreach(layer system command output symbolic format replay)
    target_compile_options(${layer} PRIVATE
      -fsanitize-coverage=inline-8bit-counters,pc-table,trace-cmp)
  endforeach()
endif()
