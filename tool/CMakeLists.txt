# Static libraries start about 20 ms sooner than the shared ones, which is much
# of a run that finds everything in the cache.
add_library(clang-libraries INTERFACE)
foreach(name Tidy Analysis AnalysisLifetimeSafety APINotes AST ASTMatchers Basic
    DependencyScanning Driver Edit Format Frontend Index Lex Options Parse Rewrite
    Sema Serialization Support Tooling ToolingCore ToolingInclusions)
  target_link_libraries(clang-libraries INTERFACE ${LLVM_LIBRARY_DIR}/libclang${name}.a)
endforeach()
llvm_map_components_to_libnames(llvm_libraries
  FrontendDriver FrontendHLSL FrontendOpenMP Option Plugins Support WindowsDriver)
target_link_libraries(clang-libraries INTERFACE ${llvm_libraries})
target_link_options(clang-libraries INTERFACE
  LINKER:--gc-sections LINKER:--as-needed LINKER:--build-id=fast)
if(CMAKE_BUILD_TYPE STREQUAL "Checked")
  # The linker keeps the first copy of an inline function, and ours are slow.
  foreach(name Sema AST Lex Basic Serialization Parse)
    target_link_options(clang-libraries INTERFACE
      LINKER:--whole-archive,${LLVM_LIBRARY_DIR}/libclang${name}.a,--no-whole-archive)
  endforeach()
endif()
add_link_options(-B${LLVM_TOOLS_BINARY_DIR} -fuse-ld=lld)

# Has the linker redirect each function whose mangled name is in a file.
function(wrap_seams target scope file)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(READ ${file} text)
  string(REGEX MATCHALL "_ZN[A-Za-z0-9_]+" seams "${text}")
  list(TRANSFORM seams PREPEND LINKER:--wrap=)
  target_link_options(${target} ${scope} ${seams})
endfunction()

add_layer(system driver/system core)
add_layer(command driver/command system)
add_layer(dialect driver/dialect command)
wrap_seams(dialect INTERFACE driver/dialect/NvccRules.cpp)
add_layer(parse driver/parse dialect checks)
add_layer(program driver/program command)
add_layer(project driver/project parse program)
add_layer(cache driver/cache project)
add_layer(run driver/run cache)
add_layer(fix fix run)
add_layer(output output project)

file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/BuildSettings.h CONTENT [[
#define CUDA_TIDY_VERSION "@PROJECT_VERSION@"
#define CUDA_TIDY_CLANG_RESOURCES "@LLVM_LIBRARY_DIR@/clang/@LLVM_VERSION_MAJOR@"
]])
target_include_directories(system PRIVATE ${PROJECT_BINARY_DIR}/generated)

# The build folder has the layout of an installation.
set(data ${PROJECT_BINARY_DIR}/share/cuda-tidy)
file(MAKE_DIRECTORY ${data})
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/driver/dialect/include ${data}/include SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/docs/checks ${data}/checks SYMBOLIC)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/harness ${data}/harness SYMBOLIC)
configure_file(harness/cuda-tidy-harness
  ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/cuda-tidy-harness COPYONLY)

add_layer(cli cli fix output)
add_executable(cuda-tidy ${PROJECT_BINARY_DIR}/Precompiled.cpp)
target_link_libraries(cuda-tidy PRIVATE cli clang-libraries)
target_link_options(cuda-tidy PRIVATE -no-pie)

# clang-tidy itself supplies Clang's symbols.
add_library(CudaTidyPlugin MODULE plugin/Plugin.cpp)
target_link_libraries(CudaTidyPlugin PRIVATE dialect checks)
target_precompile_headers(CudaTidyPlugin REUSE_FROM precompiled)

add_layer(editor clangd cache)
add_executable(cuda-tidy-clangd ${PROJECT_BINARY_DIR}/Precompiled.cpp)
wrap_seams(cuda-tidy-clangd PRIVATE clangd/Seams.cpp)
file(GLOB tidy_modules ${LLVM_LIBRARY_DIR}/libclangTidy*Module.a)
llvm_map_components_to_libnames(clangd_llvm_libraries AllTargetsInfos)
target_link_directories(cuda-tidy-clangd PRIVATE ${LLVM_LIBRARY_DIR})
target_link_libraries(cuda-tidy-clangd PRIVATE editor clangdMain clangDaemon
  $<LINK_LIBRARY:WHOLE_ARCHIVE,clangDaemonTweaks> clangdSupport ${tidy_modules}
  clangAnalysisFlowSensitive clangAnalysisFlowSensitiveModels clangDynamicASTMatchers
  clangIncludeCleaner clangQuery clangTidyUtils clangToolingInclusionsStdlib
  clangToolingRefactoring clangToolingSyntax clangTransformer
  clang-libraries ${clangd_llvm_libraries})
target_link_options(cuda-tidy-clangd PRIVATE -no-pie)
