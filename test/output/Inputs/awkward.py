"""A checkout whose names and text are special in some report format."""

import os

from checkout import FAULTY, enter, git, write
from cuda_tidy import run

NAME = "src/a b,c:d%20é#.cu"
ERROR = "100% {0} [a](b) \"q\" ::stop ##[error]"
# The line has characters of two and of four bytes before the finding.
SOURCE = FAULTY.replace("  cudaMemcpy", "  /* é😀 */ cudaMemcpy")
COLUMN = SOURCE.splitlines()[4].index("&values") + 2

enter("checkout")
git("init", "--quiet")
write(NAME, SOURCE)
write("src/latin.cu", b"// \xe9\n" + FAULTY.replace("vector", "list").encode())
write("src/missing.cu", '\n#include "absent.h"\n')
write("src/wrong.cu", f"#error {ERROR}\n")
# Paths start at the top of the checkout, wherever the tool is run.
os.chdir("src")
run("--write-baseline=../known.json", ".", expect=[0])


def printed(format, *options, expect):
    return run(f"--output-format={format}", ".", *options, expect=[expect])
