add_layer(core core)
add_layer(cuda cuda core)
add_layer(analysis analysis cuda)
add_layer(rewrite rewrite cuda)
add_layer(rules rules analysis rewrite)

add_library(checks STATIC Module.cpp)
target_link_libraries(checks PUBLIC core PRIVATE rules)
target_precompile_headers(checks REUSE_FROM precompiled)
