// Linked into the program under test, to learn whether it leaves a CUDA error
// behind. The linker's --wrap sends each way of ending through here while the
// runtime is still alive.

#include <cstdio>
#include <cstdlib>
#include <cuda_runtime_api.h>

static void recordError() {
  const char *Path = std::getenv("CUDA_TIDY_HARNESS_ERROR_FILE");
  const cudaError_t Pending = cudaPeekAtLastError();
  const cudaError_t Error =
      Pending == cudaSuccess ? cudaDeviceSynchronize() : Pending;
  // A destructor may reset the device after the runtime has shut down.
  if (!Path || Error == cudaSuccess || Error == cudaErrorCudartUnloading)
    return;
  if (std::FILE *Record = std::fopen(Path, "a")) {
    std::fprintf(Record, "%s (%s)\n", cudaGetErrorName(Error),
                 cudaGetErrorString(Error));
    std::fclose(Record);
  }
}

extern "C" {
int __real_main(int Count, char **Arguments, char **Environment);
[[noreturn]] void __real_exit(int Status);
cudaError_t __real_cudaDeviceReset();

int __wrap_main(int Count, char **Arguments, char **Environment) {
  const int Status = __real_main(Count, Arguments, Environment);
  recordError();
  return Status;
}

[[noreturn]] void __wrap_exit(int Status) {
  recordError();
  __real_exit(Status);
}

// A reset forgets the error.
cudaError_t __wrap_cudaDeviceReset() {
  recordError();
  return __real_cudaDeviceReset();
}
}
