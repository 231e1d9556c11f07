cmake_minimum_required(VERSION 3.25)
project(cuda-tidy VERSION 0.2.0 LANGUAGES C CXX)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_FLAGS_CHECKED "-O0")
set(CMAKE_CXX_FLAGS_SANITIZED "-O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS \
  -fsanitize=address,undefined -fno-sanitize=vptr -fno-sanitize-recover=all")
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

option(CUDA_TIDY_UNITY "Compile the files of a folder together" ON)

find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)

# With conda's LLVM, an installation takes its libraries along.
if(EXISTS ${LLVM_INSTALL_PREFIX}/conda-meta)
  set(CUDA_TIDY_PORTABLE ON)
  # Unlike RUNPATH, this is searched before a cluster's LD_LIBRARY_PATH.
  add_link_options(LINKER:--disable-new-dtags)
endif()

# Parsing Clang's headers is most of the cost of compiling any file here.
add_library(llvm-headers INTERFACE)
target_include_directories(llvm-headers SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_compile_options(llvm-headers INTERFACE -Wall -Wextra -Wno-unused-parameter
  -Wno-missing-field-initializers -fno-exceptions -fvisibility-inlines-hidden
  -Wno-deprecated-declarations) # GCC 12's own stable_sort draws this one.
file(CONFIGURE OUTPUT Precompiled.cpp CONTENT "")
add_library(precompiled OBJECT ${PROJECT_BINARY_DIR}/Precompiled.cpp)
target_link_libraries(precompiled PRIVATE llvm-headers)
target_precompile_headers(precompiled PRIVATE
  <clang-tidy/ClangTidyCheck.h> <clang/AST/ExprCXX.h> <clang/Lex/Lexer.h>
  <llvm/Support/FormatVariadic.h> <llvm/Support/JSON.h> <llvm/Support/Path.h>)

# Makes a library of one folder. Its headers are visible only to the targets
# that link it, so an include against the layering does not compile.
function(add_layer name folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_library(${name} STATIC ${sources})
  file(RELATIVE_PATH spelled ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/${folder})
  set(view ${PROJECT_BINARY_DIR}/layers/${name})
  cmake_path(GET spelled PARENT_PATH parent)
  file(MAKE_DIRECTORY ${view}/${parent})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${spelled} ${view}/${spelled} SYMBOLIC)
  target_include_directories(${name} PUBLIC ${view})
  target_link_libraries(${name} PUBLIC llvm-headers ${ARGN})
  target_precompile_headers(${name} REUSE_FROM precompiled)
  # Files that are compiled together share the cost of Clang's templates.
  set_target_properties(${name} PROPERTIES UNITY_BUILD ${CUDA_TIDY_UNITY} UNITY_BUILD_BATCH_SIZE 14)
endfunction()

add_subdirectory(checks)
add_subdirectory(tool)
add_subdirectory(packaging)
enable_testing()
add_subdirectory(test)

add_library(OwnCodeOnly MODULE scripts/linting/OwnCodeOnly.cpp)
target_link_libraries(OwnCodeOnly PRIVATE core)
target_precompile_headers(OwnCodeOnly REUSE_FROM precompiled)
