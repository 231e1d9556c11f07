# Installs the libraries of conda's toolchain beside the programs, which then
# need only glibc 2.28.

set_target_properties(cuda-tidy cuda-tidy-clangd CudaTidyPlugin PROPERTIES
  INSTALL_RPATH "$ORIGIN/../lib/cuda-tidy")

# Under the names that the programs ask for, since a wheel cannot hold links.
foreach(name z3 z zstd stdc++ gcc_s)
  file(GLOB versions ${LLVM_LIBRARY_DIR}/lib${name}.so.*)
  list(GET versions 0 shortest)
  file(REAL_PATH ${shortest} library)
  cmake_path(GET shortest FILENAME soname)
  set(copy ${CMAKE_CURRENT_BINARY_DIR}/${soname})
  add_custom_command(OUTPUT ${copy} DEPENDS ${library} VERBATIM
    COMMAND ${LLVM_TOOLS_BINARY_DIR}/llvm-strip ${library} -o ${copy})
  list(APPEND copies ${copy})
endforeach()
add_custom_target(bundled-libraries DEPENDS ${copies})
add_dependencies(cuda-tidy bundled-libraries)
install(FILES ${copies} DESTINATION lib/cuda-tidy COMPONENT cli)

# scripts/setup gathers these from the packages that it fetches.
install(DIRECTORY ${LLVM_INSTALL_PREFIX}/licences DESTINATION share/doc/cuda-tidy
  COMPONENT cli)
