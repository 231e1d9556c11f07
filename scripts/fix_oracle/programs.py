"""Writes seeded, correct programs in the idioms of experienced authors.

Most of a run's time goes on headers, so a file holds many programs. They share
only the file's first lines, and a mark parts them.

In a template, `@` makes a name the program's own, `[[a|b]]` is a choice,
`{{call}}` is a call under the error check, and `$name` is a choice that holds
for the whole program.
"""

import random
import re
from pathlib import Path
from string import Template

MARK = "// ---- An independent program ----\n"

HEADERS = ["cuda_runtime.h", "cstdio", "cstdlib", "cstring"]
THRUST_HEADERS = ["thrust/device_vector.h", "thrust/execution_policy.h",
                  "thrust/fill.h", "thrust/reduce.h"]
COMMON = """
#ifdef USE_DOUBLE
using real = double;
#else
using real = float;
#endif
"""
# Each check's name and definition. Every program returns a cudaError_t.
CHECKS = {
    "CUDA_CHECK": """
#define CUDA_CHECK(call) \\
  do { \\
    cudaError_t status_ = (call); \\
    if (status_ != cudaSuccess) { \\
      fprintf(stderr, "%s\\n", cudaGetErrorString(status_)); \\
      exit(1); \\
    } \\
  } while (0)
""",
    "TRY": """
#define TRY(call) \\
  do { \\
    cudaError_t status_ = (call); \\
    if (status_ != cudaSuccess) \\
      return status_; \\
  } while (0)
""",
    "": "",
    "check": """
static void check(cudaError_t status) {
  if (status != cudaSuccess)
    abort();
}
"""}

KERNEL = """
static __global__ void step@($T *v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    v[i] = [[i|2 * i|1]];
}
"""

PLAIN = [KERNEL + """
cudaError_t round_trip@(int n) {
  $T *host = ($T *)malloc($bytes);
  for (int i = 0; i < n; ++i)
    host[i] = i;
  $T *$d[[| = nullptr]];
  {{cudaMalloc($address, $bytes)}};
  [[{{cudaMemset($d, 0, $bytes)}};|// The copy sets every element.]]
  {{cudaMemcpy($d, host, $bytes, cudaMemcpyHostToDevice)}};
  const int threads = $threads;
  const int blocks = [[(n + threads - 1) / threads|(n - 1) / threads + 1]];
  step@<<<blocks, threads>>>($d, n);
  {{cudaMemcpy(host, $d, $bytes, cudaMemcpyDeviceToHost)}};
  printf("%f\\n", (double)host[0]);
  free(host);
  {{cudaFree($d)}};
  return cudaSuccess;
}
""", KERNEL + """
cudaError_t named_size@($T *result) {
  const int n = [[1000|1 << 20|5000000]];
  [[const |]]size_t size = $bytes;
  $T *host = ($T *)malloc(size);
  [[memset(host, 0, size);|for (int i = 0; i < n; ++i) host[i] = i;]]
  $T *$d;
  {{cudaMalloc($address, size)}};
  {{cudaMemcpy($d, host, size, cudaMemcpyHostToDevice)}};
  const int block = $threads;
  const [[int|dim3]] grid = (n + block - 1) / block;
  step@<<<grid, block>>>($d, n);
  {{cudaMemcpy(result, $d, size, cudaMemcpyDeviceToHost)}};
  {{cudaFree($d)}};
  free(host);
  return cudaSuccess;
}
""", KERNEL + """
cudaError_t managed@(int n) {
  $T *$d;
  {{cudaMallocManaged($address, $bytes)}};
  step@<<<(n + $threads - 1) / $threads, $threads>>>($d, n);
  [[{{cudaGetLastError()}};|]]
  {{cudaDeviceSynchronize()}};
  double sum = 0;
  [[// Add them up.|// NOLINTNEXTLINE(modernize-loop-convert)|$pragma|$pragma]]
  for (int i = 0; i < n; ++i)
    sum += $d[i];
  printf("%f\\n", sum);
  {{cudaFree($d)}};
  return cudaSuccess;
}
""", KERNEL + """
cudaError_t streamed@(int n) {
  cudaStream_t $s;
  {{cudaStreamCreateWithFlags(&$s, cudaStreamNonBlocking)}};
  $T *$d, *pinned;
  {{cudaMalloc($address, $bytes)}};
  {{cudaMallocHost((void **)&pinned, $bytes)}};
  {{cudaMemsetAsync($d, 0, $bytes, $s)}};
  step@<<<(n + $threads - 1) / $threads, $threads, 0, $s>>>($d, n);
  {{cudaMemcpyAsync(pinned, $d, $bytes, cudaMemcpyDeviceToHost, $s)}};
  [[{{cudaStreamSynchronize($s)}}|{{cudaDeviceSynchronize()}}]];
  [[puts("done");|]]
  [[|{ int $s = n / 2; printf("%f\\n", (double)pinned[$s]); }]]
  printf("%f\\n", (double)pinned[0]);
  {{cudaFreeHost(pinned)}};
  {{cudaFree($d)}};
  {{cudaStreamDestroy($s)}};
  return cudaSuccess;
}
""", KERNEL + """
cudaError_t ordered@(int n, cudaStream_t $s, bool is_dry_run) {
  $T *$d;
  {{cudaMallocAsync($address, $bytes, $s)}};
  step@<<<(n + $threads - 1) / $threads, $threads, 0, $s>>>($d, n);
  if (is_dry_run) {
    {{cudaFreeAsync($d, $s)}};
    return cudaSuccess;
  }
  step@<<<1, 32, 0, $s>>>($d, n);
  {{cudaFreeAsync($d, $s)}};
  return cudaSuccess;
}
""", """
#define FAIL@(why) do { puts(why); return cudaErrorInvalidValue; } while (0)
#define REQUIRE@(condition) if (!(condition)) return cudaErrorInvalidValue
cudaError_t early@(int n, int limit) {
  REQUIRE@(n > 0);
  $T *$d, *scratch;
  {{cudaMalloc($address, $bytes)}};
  {{cudaMalloc(&scratch, $bytes)}};
  if (n > limit) {
    {{cudaFree(scratch)}};
    {{cudaFree($d)}};
    [[// Too many.|puts("too many");|]]
    [[return cudaErrorInvalidValue|FAIL@("no room")]];
  }
  {{cudaMemset(scratch, [[0|0xff]], $bytes)}};
  {{cudaMemcpy($d, scratch, $bytes, cudaMemcpyDeviceToDevice)}};
  {{cudaFree(scratch)}};
  {{cudaFree($d)}};
  return cudaSuccess;
}
""", """
cudaError_t halo@(int n, int limit) {
  $T *$d;
  {{cudaMalloc($address, (n + 4) * sizeof($T))}};
  $d += 4;
  if (n > limit) {
    {{cudaFree($d - 4)}};
    return cudaErrorInvalidValue;
  }
  {{cudaMemset($d, 0, $bytes)}};
  {{cudaFree($d - 4)}};
  return cudaSuccess;
}
""", """
[[__constant__|__device__]] $T gain@;
__constant__ $T taps@[8];
namespace tuning@ {
__device__ int rounds@;
}
cudaError_t set_gain@($T gain@) {
  {{cudaMemcpyToSymbol(::gain@, &gain@, sizeof($T))}};
  return cudaSuccess;
}
cudaError_t tune@() {
  $T weights[8] = {1, 2, 3};
  {{cudaMemcpyToSymbol(taps@, weights, [[8 * sizeof($T)|sizeof(weights)]])}};
  int done;
  {{cudaMemcpyFromSymbol(&done, tuning@::rounds@, sizeof(int))}};
  printf("%d\\n", done);
  return cudaSuccess;
}
""", """
__constant__ $T scale@;
static $T host_scale@ = 2;
static __host__ __device__ $T scaled@($T x) {
#ifdef __CUDA_ARCH__
  return x * scale@;
#else
  return x * host_scale@;
#endif
}
__global__ void apply@($T *v) { v[threadIdx.x] = scaled@(v[threadIdx.x]); }
cudaError_t both_sides@() {
  {{cudaMemcpyToSymbol(scale@, &host_scale@, sizeof($T))}};
  printf("%f\\n", (double)scaled@(1));
  return cudaSuccess;
}
""", """
static cudaError_t release@(void *memory) {
  {{cudaFree(memory)}};
  return cudaSuccess;
}
static cudaError_t upload@($T *to, const $T *from, int n) {
  {{cudaMemcpy(to, from, $bytes, cudaMemcpyHostToDevice)}};
  return cudaSuccess;
}
static cudaError_t clear@(void *memory, size_t count) {
  {{cudaMemset(memory, 0, count)}};
  return cudaSuccess;
}
cudaError_t first_caller@() {
  $T table[16] = {1};
  $T *$d;
  {{cudaMalloc($address, 16 * sizeof($T))}};
  {{upload@($d, table, 16)}};
  {{clear@($d, 4 * sizeof($T))}};
  return release@($d);
}
cudaError_t second_caller@(const $T *input, int n) {
  $T *$d;
  char *flags;
  {{[[cudaMalloc|cudaMallocManaged]]($address, $bytes)}};
  {{cudaMalloc(&flags, n)}};
  {{upload@($d, input, n)}};
  {{clear@(flags, n)}};
  {{release@(flags)}};
  return release@($d);
}
""", """
cudaError_t chunked@(const $T *input, int n, cudaStream_t $s) {
  $T *$d;
  {{cudaMalloc($address, $bytes)}};
  const int chunk = [[64|1024]];
  for (int done = 0; done < n; done += chunk) {
    const int count = n - done < chunk ? n - done : chunk;
    {{cudaMemcpyAsync($d + done, input + done, count * sizeof($T),
                    cudaMemcpyHostToDevice, $s)}};
  }
  {{cudaStreamSynchronize($s)}};
  // These sizes count bytes already.
  const size_t total = $bytes;
  for (size_t at = 0; at + chunk <= total; at += chunk)
    {{cudaMemset((char *)$d + at, 0, chunk)}};
  {{cudaFree($d)}};
  return cudaSuccess;
}
""", """
static int next@() {
  static int calls;
  return ++calls;
}
cudaError_t effects@(int rows, int n) {
  $T *$d;
  {{cudaMalloc($address, [[|(size_t)]](rows + 1) * n * sizeof($T))}};
  int row = 0;
  {{cudaMemset($d + n * row++, 0, $bytes)}};
  {{cudaMemset($d, 0, [[next@() % n|n / 2|(n - 1)]] * sizeof($T))}};
  {{cudaFree($d)}};
  return cudaSuccess;
}
""", """
cudaError_t configured@(int n) {
  $T *$d;
#ifdef PINNED
  {{cudaMallocHost($address, $bytes)}};
#else
  {{cudaMalloc($address, $bytes)}};
#endif
  {{cudaMemset($d, 0, $bytes)}};
#ifdef PINNED
  {{cudaFreeHost($d)}};
#else
  {{cudaFree($d)}};
#endif
  return cudaSuccess;
}
""", KERNEL + """
cudaError_t captured@(int n, cudaStream_t $s) {
  $T *$d;
  {{cudaMallocManaged($address, $bytes)}};
  cudaGraph_t graph;
  cudaGraphExec_t ready;
  {{cudaStreamBeginCapture($s, cudaStreamCaptureModeGlobal)}};
  step@<<<(n + $threads - 1) / $threads, $threads, 0, $s>>>($d, n);
  // The launch was only recorded.
  $d[0] = 0;
  {{cudaStreamEndCapture($s, &graph)}};
  {{cudaGraphInstantiateWithFlags(&ready, graph, 0)}};
  {{cudaGraphLaunch(ready, $s)}};
  {{cudaStreamSynchronize($s)}};
  printf("%f\\n", (double)$d[0]);
  {{cudaGraphExecDestroy(ready)}};
  {{cudaGraphDestroy(graph)}};
  {{cudaFree($d)}};
  return cudaSuccess;
}
""", """
namespace [[io@|io@::detail]] {
template <class T> cudaError_t fetch(T *first, int n) {
  T *$d;
  {{cudaMalloc($address, n * sizeof(T))}};
  {{cudaMemset($d, 0, n * sizeof([[T|*$d]]))}};
  {{cudaMemcpy(first, $d, sizeof(T) * n, cudaMemcpyDeviceToHost)}};
  {{cudaFree($d)}};
  return cudaSuccess;
}
cudaError_t fetch_both() {
  $T values[32];
  [[char|double]] others[8];
  {{fetch(values, 32)}};
  return fetch(others, 8);
}
} // namespace
"""]

THRUST = ["""
cudaError_t total@(int n) {
  thrust::device_vector<$T> values(n, 1);
  $T sum = thrust::reduce(values.begin(), values.end(), $zero);
  printf("%f\\n", (double)sum);
  return cudaSuccess;
}
""", """
cudaError_t raw@(int n) {
  $T *$d;
  {{cudaMalloc($address, $bytes)}};
  thrust::fill(thrust::device, $d, $d + n, 1);
  {{cudaFree($d)}};
  return cudaSuccess;
}
""", """
cudaError_t wrapped@(int n) {
  $T *$d;
  {{cudaMalloc($address, $bytes)}};
  thrust::fill(thrust::device_pointer_cast($d),
               thrust::device_pointer_cast($d) + n, 1);
  [[|$T head[1]; thrust::copy_n(thrust::device_pointer_cast($d), 1, head);]]
  {{cudaFree($d)}};
  return cudaSuccess;
}
""", """
cudaError_t show@(const thrust::device_vector<$F> &values, int at) {
  printf("%f\\n", [[($F)|static_cast<$F>]](values[[[0|at|at++]]]));
  return cudaSuccess;
}
""", """
cudaError_t grow@(const thrust::device_vector<$T> &input) {
  thrust::device_vector<$T> output;
  output.resize([[input.size()|2 * input.size()]]);
  thrust::copy(input.begin(), input.end(), output.begin());
  return cudaSuccess;
}
"""]

ZEROS = {"float": "0.0f", "double": "0.0", "real": "real(0)",
         "long long": "0LL", "int": "0"}


def program(template: str, number: int, check: str,
            chance: random.Random) -> str:
    pick = chance.choice
    element, name = pick(list(ZEROS)), pick(["d_data", "buffer", "p"])
    text = re.sub(r"\[\[(?!\[)(.*?)\]\]",
                  lambda choice: pick(str(choice[1]).split("|")), template)
    text = re.sub(r"\{\{(.*?)\}\}", rf"{check}(\1)" if check else r"\1", text,
                  flags=re.DOTALL)
    source = Template(text).substitute(
        T=element, zero=ZEROS[element], F=pick(["float", "double", "real"]),
        d=name, s=pick(["stream", "s"]), threads=pick([128, 256]),
        bytes=pick([f"n * sizeof({element})", f"sizeof({element}) * n"]),
        address=pick([f"&{name}", f"(void **)&{name}",
                      f"reinterpret_cast<void **>(&{name})"]),
        pragma="#pragma omp parallel for reduction(+ : sum)")
    return re.sub(r"\n +(?=\n)", "", source.replace("@", f"_{number}"))


def write(folder: Path, files: int, thrust_files: int, programs: int,
          chance: random.Random) -> None:
    """Writes files of `programs` programs. The first few use Thrust."""
    folder.mkdir()
    checks = chance.sample(list(CHECKS), len(CHECKS))
    for index in range(files):
        uses_thrust = index < thrust_files
        templates = THRUST if uses_thrust else PLAIN
        headers = HEADERS + THRUST_HEADERS * uses_thrust
        check = checks[index % len(checks)]
        pieces = ["".join(f"#include <{each}>\n" for each in headers)
                  + COMMON + CHECKS[check] + "\n"]
        pieces += [program(templates[each % len(templates)],
                           index * programs + each, check, chance) + "\n"
                   for each in range(programs)]
        (folder / f"programs{index}.cu").write_text(MARK.join(pieces))
