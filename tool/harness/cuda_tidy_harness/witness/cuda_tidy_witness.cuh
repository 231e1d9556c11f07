// Launches one kernel on made-up data. Written by cuda-tidy-harness.
//
// Usage: program [ramp|ones|zeros] [more blocks along x, y and z] [result file]
//
// The buffers hold the numbers 1 to 7 in turn, or all ones, or all zeros. The
// status is 0 if the kernel ran to its end, and 1 if it failed or a watch saw a
// fault.

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <cuda_runtime.h>

// <unistd.h> has many short names that the user's file may take for itself.
extern "C" unsigned cuda_tidy_alarm(unsigned) asm("alarm");

namespace cuda_tidy {

/// Sets the arguments up and launches the kernel.
void reproduce();

static const char *filling = "ramp";
static unsigned more_blocks[3];
static const char *result_file;
static void *result;
static size_t result_bytes;

inline void require(cudaError_t status, const char *what) {
  if (status == cudaSuccess)
    return;
  std::printf("\nwitness: %s failed: %s\n", what, cudaGetErrorString(status));
  std::fflush(stdout);
  std::_Exit(1);
}

template <class Number> void *buffer(size_t bytes, size_t before = 0);

template <class Number> Number element(size_t index) {
  return Number(!std::strcmp(filling, "ramp") ? index % 7 + 1
                                              : !std::strcmp(filling, "ones"));
}
template <> inline void *element<void *>(size_t) {
  static void *const target = buffer<float>(32 << 20, 1 << 20);
  return target;
}

/// Device memory with `bytes` behind the pointer, and `before` in front of it.
template <class Number> void *buffer(size_t bytes, size_t before) {
  // Buffers differ, so that a copy from one to another shows.
  static size_t made;
  const size_t shift = made++, whole = before + bytes;
  Number start[7 * 32];
  for (size_t index = 0; index < sizeof start / sizeof(Number); ++index)
    start[index] = element<Number>(index + shift);
  char *memory = nullptr;
  require(cudaMalloc(&memory, whole), "the set-up");
  size_t done = whole < sizeof start ? whole : sizeof start;
  require(cudaMemcpy(memory, start, done, cudaMemcpyDefault), "the set-up");
  for (; done < whole; done *= 2)
    require(cudaMemcpy(memory + done, memory,
                       done < whole - done ? done : whole - done,
                       cudaMemcpyDefault),
            "the set-up");
  return memory + before;
}

/// The same for the buffer that goes to the result file.
template <class Number> void *result_buffer(size_t bytes, size_t before = 0) {
  result_bytes = bytes;
  return result = buffer<Number>(bytes, before);
}

/// The bytes of a struct, whose constructors and private parts do not matter.
template <size_t Size> struct Bytes {
  char all[Size] = {};
  template <class Member> void set(size_t offset, Member value) {
    std::memcpy(all + offset, &value, sizeof value);
  }
};

template <class Integer> void set_constant(Integer &symbol, long long value) {
  require(cudaMemcpyToSymbol(symbol, &value, sizeof symbol), "the set-up");
}

// Watches, which the harness puts into the kernel where a sanitizer is blind.

const unsigned most_watched = 1 << 20;

/// It lies in the host's memory, where it outlasts a crash or a hang.
struct Log {
  long long is_overrun, element, count;
  unsigned arrivals[most_watched];
};
static __device__ volatile Log *device_log;
static __device__ volatile bool is_log_whole;
static volatile Log *host_log;
static unsigned block_size, seconds_until_hang;

/// The first element stands in for one that lies outside.
static __device__ __noinline__ size_t confine(size_t place, size_t size,
                                              size_t start, size_t bytes,
                                              bool is_logged) {
  if (place >= start && place + size <= start + bytes)
    return place;
  // No thread goes on, and perhaps crashes, before the log is whole.
  if (is_logged && !is_log_whole) {
    device_log->element = (long long)(place - start) / (long long)size;
    device_log->count = bytes / size;
    device_log->is_overrun = 1;
    __threadfence_system();
    is_log_whole = true;
  }
  return start;
}

template <class Array> struct Extent {
  static __device__ size_t bytes() { return sizeof(Array); }
};
template <class Element> struct Extent<Element[]> {
  static __device__ size_t bytes() {
    unsigned dynamic;
    asm("mov.u32 %0, %%dynamic_smem_size;" : "=r"(dynamic));
    return dynamic;
  }
};

/// Checks that an element lies in its array. Of a pointer it knows nothing.
template <class Element, class Array>
__host__ __device__ Element &inside(Element &place, Array &array,
                                    bool is_logged = true) {
#ifdef __CUDA_ARCH__
  if ((size_t)&array == (size_t)&array[0])
    return *(Element *)confine((size_t)&place, sizeof place, (size_t)&array,
                               Extent<Array>::bytes(), is_logged);
#endif
  return place;
}

/// Counts how often each thread comes to a barrier.
inline __host__ __device__ void arrive() {
#ifdef __CUDA_ARCH__
  const size_t block =
      (size_t(blockIdx.z) * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  const size_t thread =
      ((block * blockDim.z + threadIdx.z) * blockDim.y + threadIdx.y) *
          blockDim.x +
      threadIdx.x;
  if (thread < most_watched)
    device_log->arrivals[thread] = device_log->arrivals[thread] + 1;
  __threadfence_system();
#endif
}

inline void start_watches(dim3 block) {
  block_size = block.x * block.y * block.z;
  void *memory = nullptr;
  require(cudaMallocHost(&memory, sizeof(Log)), "the set-up");
  host_log = (Log *)std::memset(memory, 0, sizeof(Log));
  require(cudaMemcpyToSymbol(device_log, &memory, sizeof memory), "the set-up");
}

inline bool report_watches() {
  if (host_log->is_overrun)
    std::printf("\nwitness: saw a use of element %lld, in an array of %lld\n",
                host_log->element, host_log->count);
  const volatile unsigned *counts = host_log->arrivals;
  for (unsigned at = 0; at < most_watched; ++at)
    if (const unsigned first = at - at % block_size;
        counts[at] != counts[first]) {
      std::printf("\nwitness: saw unequal visits to the barrier in block %u: "
                  "%u by thread 0, and %u by thread %u\n",
                  at / block_size, counts[first], counts[at], at - first);
      return true;
    }
  return host_log->is_overrun;
}

/// Threads that wait at different barriers may wait for ever.
inline void expect_hang() {
  constexpr unsigned patience_seconds = 5;
  std::signal(SIGALRM, [](int) {
    report_watches();
    require(cudaErrorTimeout, "the kernel");
  });
  seconds_until_hang = patience_seconds;
}

inline void save_result() {
  void *copy = std::malloc(result_bytes);
  require(cudaMemcpy(copy, result, result_bytes, cudaMemcpyDefault), "a copy");
  std::FILE *file = std::fopen(result_file, "wb");
  if (!file || std::fwrite(copy, 1, result_bytes, file) != result_bytes ||
      std::fclose(file))
    require(cudaErrorOperatingSystem, "saving the result");
  std::free(copy);
}

template <class... Parameters, class... Arguments>
void launch(void (*kernel)(Parameters...), dim3 grid, dim3 block,
            size_t shared_bytes, Arguments &...arguments) {
  static_assert(((sizeof(Parameters) <= sizeof(Arguments)) && ...),
                "an argument is too small for its parameter");
  void *addresses[] = {&arguments..., nullptr};
  grid = dim3(grid.x + more_blocks[0], grid.y + more_blocks[1],
              grid.z + more_blocks[2]);
  if (shared_bytes)
    require(cudaFuncSetAttribute((const void *)kernel,
                                 cudaFuncAttributeMaxDynamicSharedMemorySize,
                                 int(shared_bytes)),
            "the launch");
  start_watches(block);
  cuda_tidy_alarm(seconds_until_hang);
  require(cudaLaunchKernel((const void *)kernel, grid, block, addresses,
                           shared_bytes, nullptr),
          "the launch");
  const cudaError_t status = cudaDeviceSynchronize();
  cuda_tidy_alarm(0);
  const bool is_faulty = report_watches();
  require(status, "the kernel");
  if (result_file)
    save_result();
  std::printf("\nwitness: the kernel ended\n");
  std::fflush(stdout);
  // The file's own destructors expect that its main has run.
  std::_Exit(is_faulty);
}

} // namespace cuda_tidy

int main(int count, char **words) {
  if (count > 1)
    cuda_tidy::filling = words[1];
  for (int axis = 0; axis < 3 && axis + 2 < count; ++axis)
    cuda_tidy::more_blocks[axis] = std::atoi(words[axis + 2]);
  if (count > 5)
    cuda_tidy::result_file = words[5];
  cuda_tidy::reproduce();
}
