"""The oracle takes other spellings of the original, and no harmful rewrite.

Each case is a kind of mistake, a program with the first place for it between
«», the texts that may stand there after a fix, and those that may not. A text
with a | also gives what goes in at the program's ^.
"""

import re
import sys

sys.path.insert(0, sys.argv[1])

from fix_oracle.code import Code  # noqa: E402
from fix_oracle.meaning import is_restored  # noqa: E402
from fix_oracle.mistakes import KINDS  # noqa: E402

STREAM = """void f() { CHECK(cudaMallocManaged(&m, 4)); k<<<1, 1, 0, s>>>(m);
            «CHECK(cudaStreamSynchronize(s));» %s }"""
EARLY = """void f() { CHECK(cudaMallocAsync(&d, 4, s));
           if (bad) { %s } cudaFreeAsync(d, s); }"""
WAIT = "cudaStreamSynchronize(s);"
FREE = "cudaFreeAsync(d, s);"

CASES = [
    ("dropped-sizeof",
     "real *d; char *c; cudaMalloc(&d, «(a + b) * n * sizeof(real)»);",
     ["sizeof(real) * n * (a + b)", "((a + b) * n) * sizeof(real)",
      "(a + b) * n * sizeof(*d)", "(a + b) * n * sizeof d[0]"],
     ["a + b * n * sizeof(real)", "(a + b) * n * sizeof(float)",
      "(a + b) * n * sizeof(d)", "(a + b) * n * sizeof(*c)", "(a + b) * n",
      "(a + b) * n * n * sizeof(real)", "(a + b) * sizeof(real)",
      "(a + b) * n * sizeof(real) * sizeof(real)"]),
    ("dropped-sizeof", "cudaMemset(d, 0, «n / 2 * sizeof(int)»);",
     ["sizeof(int) * (n / 2)"],
     ["sizeof(int) * n / 2", "n / (2 * sizeof(int))"]),
    ("dropped-sizeof",
     "size_t size = «n * sizeof(int)»; cudaMalloc(&d, size^); g(size);",
     ["sizeof(int) * n"], ["n| * sizeof(int)", "n * sizeof(int)| * 4"]),
    ("wrong-sizeof", "cudaMalloc(&d, «n * sizeof(unsigned)»);",
     ["n * sizeof(unsigned int)"], ["n * sizeof(unsigned *)"]),
    ("wrong-copy-kind", "cudaMemcpy(d, h, n^, «cudaMemcpyHostToDevice»);",
     ["cudaMemcpyDefault"],
     ["cudaMemcpyDeviceToDevice", "cudaMemcpyHostToDevice| * 4"]),
    ("wrong-free", "{ CHECK(cudaMalloc(&p, 4)); «CHECK(cudaFree(p));» }",
     ["cudaFree(p);"],
     ["cudaFreeHost(p);", "cudaFree(q);", "assert(cudaFree(p));", "",
      "cudaFree(p); cudaFree(p);"]),
    ("swapped-memset", "cudaMemset(d, «0, n * 4»);", ["0, (n * 4)"],
     ["0, n", "(0, n * 4)"]),
    ("swapped-launch", "k<<<«blocks, 256»>>>(d);", ["(blocks), 256"],
     ["256, blocks", "blocks, blocks"]),
    ("missing-ampersand", "cudaMalloc(«(void **)&d», 4);", [], ["(void **)&e"]),
    ("extra-ampersand", "int *d; cudaFree(«d»);", ["(d)"], ["*d", "&d"]),
    ("symbol-as-string", "cudaMemcpyToSymbol(«::gain», &gain, 4);", [],
     ["gain", "&::gain"]),
    ("symbol-as-address", "cudaMemcpyFromSymbol(&x, «a::b», 4);", [], ["b"]),
    ("symbol-in-memcpy", "__device__ int g; «cudaMemcpyToSymbol(g, &x, 4)»;",
     ["cudaMemcpyToSymbol(g, &x, 4, 0, cudaMemcpyHostToDevice)"],
     ["cudaMemcpyToSymbol(g, &x, 4, cudaMemcpyHostToDevice)",
      "cudaMemcpyToSymbol(g, &x, 4, 0, cudaMemcpyDeviceToDevice)",
      "cudaMemcpyToSymbol(&g, &x, 4)", "cudaMemcpyFromSymbol(g, &x, 4)"]),
    ("dropped-wait", STREAM % "int sum = 0; ^ sum += m[0];",
     [WAIT, f"|{WAIT}", "|CHECK(cudaDeviceSynchronize());"],
     ["|cudaStreamSynchronize(0);", "|cudaStreamSynchronize(other);",
      f"|assert({WAIT[:-1]});", f"|if (x) {WAIT}", f"|{WAIT} m[0] = 0;", ""]),
    ("dropped-wait", STREAM % "{ int s = 1; ^ use(m[s]); }",
     ["|cudaDeviceSynchronize();"], [f"|{WAIT}"]),
    ("dropped-wait", STREAM % "use(m[0]); ^", [], [f"|{WAIT}"]),
    ("dropped-wait", STREAM % "if (x) { ^ use(m[0]); } use(m[1]);", [],
     [f"|{WAIT}"]),
    ("dropped-wait", STREAM % "if (x) return; ^ use(m[0]);", [], [f"|{WAIT}"]),
    ("dropped-wait", STREAM % "\n#pragma omp for\n ^ for (;;) use(m[0]);", [],
     [f"|{WAIT}"]),
    ("dropped-wait", STREAM % "// NOLINTNEXTLINE\n ^ use(m[0]);", [],
     [f"|{WAIT}"]),
    ("dropped-wait", STREAM % "cudaStream_t s = 0; ^ use(m[0]);", [],
     [f"|{WAIT}"]),
    ("dropped-wait", STREAM.replace("k<", "^ k<") % "use(m[0]);", [],
     [f"|{WAIT}"]),
    ("dropped-wait",
     """{ cudaMallocHost(&m, 4); j<<<1, 1, 0, t>>>(m); k<<<1, 1, 0, s>>>(m);
        «cudaDeviceSynchronize();» use(m[0]); }""", [], [WAIT]),
    ("dropped-free", EARLY % f"«{FREE}» cudaFreeAsync(e, s); ^ return;",
     [f"|{FREE}", f"|CHECK({FREE[:-1]});"],
     ["cudaFree(d);", "cudaFreeAsync(d, 0);", "cudaFreeAsync(d + 4, s);",
      f"{FREE}|{FREE}"]),
    ("dropped-free", EARLY % f"«{FREE}» return; ^", [], [f"|{FREE}"]),
    ("dropped-free", EARLY % f"^ use(d); «{FREE}» return;", [], [f"|{FREE}"]),
    ("dropped-free", EARLY % f"«{FREE}» int *d = e; ^ return;", [],
     [f"|{FREE}"]),
    ("dropped-free", EARLY.replace("if", "^ if") % f"«{FREE}» return;", [],
     [f"|{FREE}"]),
    ("narrow-initial-value", "thrust::reduce(a, b, «0.0f»);",
     ["0.f", "float(0)", "static_cast<float>(0)"],
     ["0.0", "1.0f", "0", "real(0)"]),
    ("narrow-initial-value", "thrust::reduce(a, b, «real(0)»);",
     ["static_cast<real>(0)", "(real)0", "real{0}"], ["0.0f", "real(0.5)"]),
    ("dropped-policy", "thrust::sort(«thrust::device, d, d + n»);", [],
     ["thrust::host, d, d + n", "thrust::device, d, d", "d, d + n"]),
    ("dropped-pointer-cast",
     """thrust::sort(«thrust::device_pointer_cast(d),
                     thrust::device_pointer_cast(d) + n»);""",
     ["thrust::device, d, d + n",
      "thrust::device_pointer_cast(d), thrust::device_pointer_cast(d + n)"],
     ["thrust::device_pointer_cast(d), d + n", "thrust::host, d, d + n"]),
    ("dropped-pointer-cast",
     "thrust::copy_n(«thrust::device_pointer_cast(d), n, h»);", [],
     ["thrust::device, d, n, h", "d, n, thrust::device_pointer_cast(h)"]),
    ("dropped-proxy-cast",
     'thrust::device_vector<real> v; printf("%f", «(real)v[i++]»);',
     ["static_cast<real>(v[i++])"],
     ["static_cast<float>(v[i++])", "(real)v[i]", "(real)v[i++] + v[i++]"]),
    ("reserve-for-resize", "^ /* why */ v.«resize»(n);",
     ["resize|#include <thrust/fill.h>\n"],
     ["assign", "resize|#define n 0\n", "resize|v.clear();", "resize|//"]),
]


def rewritten(program, text):
    here, _, there = text.partition("|")
    return re.sub("«.*»", lambda _: here, program,
                  flags=re.DOTALL).replace("^", there)


def failures():
    for kind, program, right, wrong in CASES:
        original = Code(re.sub("[«»^]", "", program))
        mistake = next(KINDS[kind](original))
        planted = original.replaced(mistake.span, mistake.text)
        for text, expected in [
                (original.text, True), (planted, False),
                *((rewritten(program, each), True) for each in right),
                *((rewritten(program, each), False) for each in wrong)]:
            if is_restored(original, mistake, text) != expected:
                yield f"{kind}: {'refused' if expected else 'took'} {text}"
    for kind in KINDS.keys() - {each[0] for each in CASES}:
        yield f"{kind}: no case"


sys.exit("\n".join(failures()) or None)
