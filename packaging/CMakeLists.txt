# The programs find everything from their own place, so the folders are fixed
# and an installation can be moved.

include(CMakePackageConfigHelpers)
set(package ${PROJECT_BINARY_DIR}/lib/cmake/CudaTidy)
configure_file(${PROJECT_SOURCE_DIR}/cmake/CudaTidyConfig.cmake
  ${package}/CudaTidyConfig.cmake COPYONLY)
write_basic_package_version_file(${package}/CudaTidyConfigVersion.cmake
  COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)

function(add_man_page program source summary)
  set(page ${CMAKE_CURRENT_BINARY_DIR}/${program}.1.gz)
  add_custom_command(OUTPUT ${page}
    COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/man_page.py
      ${program} ${PROJECT_VERSION} ${summary} ${PROJECT_SOURCE_DIR}/${source} ${page}
    DEPENDS man_page.py ${PROJECT_SOURCE_DIR}/${source} VERBATIM)
  add_custom_target(${program}-man ALL DEPENDS ${page})
  install(FILES ${page} DESTINATION share/man/man1)
endfunction()
set(summary "find and fix host/device mistakes in CUDA and Thrust code")
add_man_page(cuda-tidy docs/usage.md ${summary})
add_man_page(cuda-tidy-harness docs/harness.md "fix a CUDA program and run it on a GPU")
add_man_page(cuda-tidy-clangd docs/editors.md "clangd with the checks of cuda-tidy")

if(CUDA_TIDY_PORTABLE)
  include(Portable.cmake)
else()
  set_target_properties(cuda-tidy-clangd PROPERTIES
    INSTALL_RPATH ${LLVM_LIBRARY_DIR} BUILD_WITH_INSTALL_RPATH ON)
  install(FILES /usr/share/doc/libclang-${LLVM_VERSION_MAJOR}-dev/copyright OPTIONAL
    DESTINATION share/doc/cuda-tidy/licences/llvm COMPONENT cli)
endif()

# The component `cli` is the command line and all that it needs.
install(TARGETS cuda-tidy RUNTIME DESTINATION bin COMPONENT cli)
install(TARGETS cuda-tidy-clangd CudaTidyPlugin
  RUNTIME DESTINATION bin LIBRARY DESTINATION lib)
install(PROGRAMS ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/cuda-tidy-harness DESTINATION bin)
install(DIRECTORY ${package} DESTINATION lib/cmake)

# The build's data folder is made of links into the sources.
file(GLOB data ${PROJECT_BINARY_DIR}/share/cuda-tidy/*)
foreach(link IN LISTS data)
  file(REAL_PATH ${link} folder)
  cmake_path(GET link FILENAME name)
  install(DIRECTORY ${folder}/ DESTINATION share/cuda-tidy/${name} COMPONENT cli
    USE_SOURCE_PERMISSIONS PATTERN __pycache__ EXCLUDE)
endforeach()
# With Clang's own headers, cuda-tidy runs on a system that has no LLVM.
file(REAL_PATH ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/include clang_headers)
install(DIRECTORY ${clang_headers}/ DESTINATION share/cuda-tidy/clang/include
  COMPONENT cli REGEX "/omp[^/]*\\.h$" EXCLUDE)
# conda's are links to another folder.
file(GLOB openmp_headers ${clang_headers}/omp*.h)
foreach(link IN LISTS openmp_headers)
  file(REAL_PATH ${link} header)
  install(FILES ${header} DESTINATION share/cuda-tidy/clang/include COMPONENT cli)
endforeach()

install(FILES completion.bash DESTINATION share/bash-completion/completions RENAME cuda-tidy)
install(FILES completion.zsh DESTINATION share/zsh/vendor-completions RENAME _cuda-tidy)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION share/doc/cuda-tidy RENAME copyright)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/ DESTINATION share/doc/cuda-tidy)

configure_file(wheel/METADATA.in wheel/METADATA @ONLY)
configure_file(wheel/WHEEL wheel/WHEEL COPYONLY)

set(CPACK_GENERATOR TGZ)
if(NOT CUDA_TIDY_PORTABLE)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY ${summary})
set(CPACK_PACKAGE_DESCRIPTION
  "A linter in the style of clang-tidy that reads nvcc builds and needs no GPU.")
set(CPACK_PACKAGE_CONTACT "The cuda-tidy authors" CACHE STRING "The packages' maintainer")
set(CPACK_PACKAGE_FILE_NAME ${PROJECT_NAME}-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# g++ brings the C++ library's headers. A toolkit is seldom a Debian package.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "g++, python3")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS git)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "clang-tidy-${LLVM_VERSION_MAJOR}, nvidia-cuda-toolkit")
include(CPack)
