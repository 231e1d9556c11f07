"""Takes one program of test/gpu through the harness, as far as STAGE says.

Usage: check_on_gpu.py STAGE SCRATCH FILE [cuda-tidy options] [-- nvcc flags]

  fix           the tool must change the program, and leave no finding
  build         nvcc must also build it
  run           it must also run right and print what its CHECK lines say
  pack=FOLDER   as `fix`, and then it joins the pack in that folder

The options may end with `--torch` and the flags for PyTorch's headers. Such a
program is built only where it runs, with the PyTorch that Python has there.
"""

import json
import shutil
import subprocess
import sys
from pathlib import Path

from check_rule import copy_without_expectations, expects
from gpu_suite import EXPECTATIONS, judge

NO_GPU = 77


def require(status, *command, **options):
    if subprocess.run(command, **options).returncode != status:
        sys.exit(f"expected status {status} from {command[0]}")


def main(stage, scratch, test, *options):
    test, scratch = Path(test), Path(scratch)
    if not expects(test, "CHECK"):
        sys.exit("the program has no CHECK line")
    copy = copy_without_expectations(test, scratch)
    if "--torch" in options:
        start = options.index("--torch")
        options = (*options[:start],
                   *(f"--extra-arg={each}" for each in options[start + 1:]))
        stage = "fix" if stage == "build" else stage
    end = options.index("--") if "--" in options else len(options)
    pack = scratch / "pack"
    require(0, "cuda-tidy-harness", "--pack", pack, "--sanitize",
            "--fixed-only", "--checks=cuda-*,thrust-*", copy.name,
            *(f"--tidy-arg={each}" for each in options[:end]), *options[end:],
            cwd=scratch)
    plan = json.loads((pack / "plan.json").read_text())
    if not plan["diff"] or plan["findings_left"]:
        sys.exit("the program was not fixed in full")
    shutil.copyfile(test, pack / EXPECTATIONS)

    if stage == "build":
        require(NO_GPU, pack / "run")
    elif stage == "run":
        sys.exit(judge(pack, ["FileCheck"]))
    elif stage.startswith("pack="):
        shutil.copytree(pack, Path(stage.removeprefix("pack="), test.stem))


if __name__ == "__main__":
    main(*sys.argv[1:])
