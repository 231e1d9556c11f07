"""Starts several runs on one empty cache, and kills one as it first writes."""

import os
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from cuda_tidy import report, require_equal

FILES = ["faulty.cu", "fixed.cu", "unfixable.cu"]


def check(*options):
    return report(*options, *FILES, expect=[1])


def kill_at_first_write(cache):
    run = subprocess.Popen(["cuda-tidy", f"--cache-dir={cache}", *FILES],
                           start_new_session=True)
    while run.poll() is None:
        if any(each.is_file() for each in Path(cache).rglob("*")):
            os.killpg(run.pid, signal.SIGKILL)
            run.wait()
        time.sleep(0.005)


expected = check("--no-cache")

# The small size makes that run evict what the others are using.
with ThreadPoolExecutor() as pool:
    runs = [pool.submit(check, "--cache-dir=shared", f"--cache-size={size}")
            for size in (1000, 1000, 1)]
for each in runs:
    require_equal(expected, each.result(), "in a run beside others")
require_equal(expected, check("--cache-dir=shared"), "after runs at once")

kill_at_first_write("killed")
require_equal(expected, check("--cache-dir=killed"), "after a killed run")
