// The toolkit's header would find its neighbour before the one in this folder.

#include <curand_mtgp32_kernel.h>

#include_next <curand_kernel.h>
