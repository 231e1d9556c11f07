# find_package(CudaTidy) gives the program as CudaTidy::cuda-tidy, and
#
#   cuda_tidy_add_target([<name>] [ALL] [BASELINE <file>] [PATHS <path>...]
#                        [EXCLUDE <glob>...] [OPTIONS <option>...])
#
# which adds the targets <name> and <name>-fix. The default name is cuda-tidy.

if(CMAKE_VERSION VERSION_LESS 3.20)
  set(CudaTidy_FOUND FALSE)
  set(CudaTidy_NOT_FOUND_MESSAGE "The CudaTidy package needs CMake 3.20 or later.")
  return()
endif()
cmake_policy(VERSION 3.20)

if(NOT TARGET CudaTidy::cuda-tidy)
  file(REAL_PATH ${CMAKE_CURRENT_LIST_DIR} _cuda_tidy_package)
  file(REAL_PATH ${_cuda_tidy_package}/../../../bin/cuda-tidy _cuda_tidy_program)
  add_executable(CudaTidy::cuda-tidy IMPORTED GLOBAL)
  set_target_properties(CudaTidy::cuda-tidy PROPERTIES IMPORTED_LOCATION ${_cuda_tidy_program})
  unset(_cuda_tidy_package)
  unset(_cuda_tidy_program)
endif()

# CMAKE_EXPORT_COMPILE_COMMANDS would miss the targets that exist already.
function(_cuda_tidy_export_commands folder)
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  set_property(TARGET ${targets} PROPERTY EXPORT_COMPILE_COMMANDS ON)
  get_directory_property(children DIRECTORY ${folder} SUBDIRECTORIES)
  foreach(child IN LISTS children)
    _cuda_tidy_export_commands(${child})
  endforeach()
endfunction()

function(cuda_tidy_add_target)
  cmake_parse_arguments(PARSE_ARGV 0 arg ALL BASELINE "PATHS;EXCLUDE;OPTIONS")
  set(name cuda-tidy)
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    list(POP_FRONT arg_UNPARSED_ARGUMENTS name)
  endif()
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "cuda_tidy_add_target: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  if(NOT CMAKE_GENERATOR MATCHES "Ninja|Makefiles")
    message(FATAL_ERROR "cuda_tidy_add_target needs a Ninja or Makefile generator")
  endif()
  cmake_language(DEFER DIRECTORY ${CMAKE_SOURCE_DIR}
    CALL _cuda_tidy_export_commands ${CMAKE_SOURCE_DIR})

  list(TRANSFORM arg_EXCLUDE PREPEND --exclude=)
  list(TRANSFORM arg_BASELINE PREPEND --baseline=)
  set(arguments -p ${CMAKE_BINARY_DIR} ${arg_BASELINE} ${arg_EXCLUDE} ${arg_PATHS} ${arg_OPTIONS})
  set(how WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} USES_TERMINAL VERBATIM)
  set(all)
  if(arg_ALL)
    set(all ALL)
  endif()
  add_custom_target(${name} ${all} COMMAND CudaTidy::cuda-tidy ${arguments} ${how})
  add_custom_target(${name}-fix COMMAND CudaTidy::cuda-tidy --fix ${arguments} ${how})
endfunction()
