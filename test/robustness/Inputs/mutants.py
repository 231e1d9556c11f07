"""Random changes to a program. Most keep it compiling, and so reach the
analyses and the fixes. The rest damage its syntax."""

import re

STRAYS = [b"<< <", b">> >", b"<<<", b"{", b"}", b"(", b")", b"[", b"&", b"*",
          b";", b",", b"::", b"0", b"-1", b"\0", b"\xff", b'"', b"/*", b"\n#",
          b" auto", b" const", b" this", b" __device__", b" template",
          b" 9223372036854775807"]
# One word or operator of a group can mostly stand for another.
ALIKE = [group.split() for group in (
    b"< <= > >= == !=", b"+ - * /", b"+= -= *=", b"&& ||", b"++ --",
    b"true false", b"int unsigned long", b"break continue", b"begin end",
    b"threadIdx blockIdx blockDim gridDim", b"min max", b"resize reserve",
    b"cudaMalloc cudaMallocManaged cudaMallocHost",
    b"cudaFree cudaFreeHost free",
    b"cudaMemcpy cudaMemcpyAsync", b"cudaMemset cudaMemsetAsync",
    b"cudaMemcpyHostToDevice cudaMemcpyDeviceToHost cudaMemcpyDeviceToDevice",
    b"__syncthreads __syncwarp __threadfence", b"atomicAdd atomicExch")]
NUMBERS = b"0 1 2 3 31 32 33 256 1024 1025 65536 2147483647".split()
WRAPPERS = [b"if (clock() > 7) %s", b"for (int r_ = 0; r_ < 3; ++r_) %s",
            b"while (clock() %% 2) { %s }", b"do { %s } while (0);",
            b"[&] { %s }();", b"\n#ifdef OFF\n%s\n#endif\n"]
# A call, a launch or an assignment that has a line to itself, in a function.
STATEMENT = re.compile(
    rb"(?<=[;{}]\n)  +(?!return|else|break|continue|using|static_assert)"
    rb"[\w:.*]+(?:\[.*\])?(?:\(|<<<| [-+*]?= )[^{}\n]*; *(?=\n)")


def replace_one(source, pattern, choose, change):
    found = list(re.finditer(pattern, source))
    if not found:
        return source
    old = choose.choice(found)
    return source[:old.start()] + change(old[0]) + source[old.end():]


def use_alike(source, choose):
    # Operators have spaces around them, unlike brackets and pointers.
    groups = {word: group for group in ALIKE for word in group}
    pattern = b"|".join(
        rb"\b%s\b" % word if word[-1:].isalpha() else
        rb"(?<= )%s(?= \w)" % re.escape(word) for word in groups)
    return replace_one(source, pattern, choose,
                       lambda old: choose.choice(groups[old]))


def change_number(source, choose):
    return replace_one(source, rb"(?<![\w.])\d+(?![\w.>])", choose,
                       lambda old: choose.choice(NUMBERS))


def change_axis(source, choose):
    return replace_one(source, rb"(?<=(?:Idx|Dim)\.)[xyz]", choose,
                       lambda old: choose.choice([b"x", b"y", b"z"]))


def change_statement(source, choose):
    return replace_one(source, STATEMENT, choose, lambda old: choose.choice(
        [b"", old + b"\n" + old, choose.choice(WRAPPERS) % old]))


def swap_statements(source, choose):
    pair = STATEMENT.pattern + b"\n" + STATEMENT.pattern
    return replace_one(source, pair, choose,
                       lambda old: b"\n".join(reversed(old.split(b"\n"))))


def garble(source, choose):
    tokens = re.findall(rb"\s*(?:\w+|\S)", source)
    at = choose.randrange(len(tokens))
    end = at + choose.choice([1, 1, choose.randint(2, 30), len(tokens)])
    tokens[at:end] = [choose.choice(
        [b"", tokens[at] * 2, choose.choice(tokens), choose.choice(STRAYS)])]
    return b"".join(tokens)


def mutate(source, choose):
    """Leaves the first includes whole, or there would be nothing to check."""
    source = re.sub(rb"//.*", b"", source)
    start = re.match(rb"(\s*#include.*)*", source).end()
    body = source[start:]
    for change in choose.choices(
            [use_alike, change_number, change_axis, change_statement,
             swap_statements], [4, 3, 1, 4, 2], k=choose.randint(1, 4)):
        body = change(body, choose)
    if choose.random() < 0.1:
        body = garble(body, choose)
    return source[:start] + b"\n" + body
