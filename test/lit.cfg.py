"""Configures every suite. Run one with `lit -sv build/test/<folder>`.

Substitutions:
  %check-rule FILE CHECKS   a rule's messages and fixes (support/check_rule.py)
  %verdicts FILE            each line's finding, and whether its fix is safe
                            (support/verdicts.py)
  %enter-scratch            moves to a new folder that holds support/Inputs
                            and the test's own split-file parts
  %status N COMMAND         runs the command and requires that exit status
  %report N ARGUMENTS       the same for cuda-tidy, printing a line for each
                            file and finding of its JSON (support/report.py)
  %refuses TEXT ARGUMENTS   requires a one-line error that holds the text
  %exactly PREFIX           FileCheck that must account for all of its input
  %database FILE...         prints a compilation database (support/database.py)
  %torch                    the compiler flags for PyTorch's headers
  %plugin, %root, %build, %nvcc, %python
Features:
  nvcc   the toolkit can compile
  cublas the toolkit has the headers of cuBLAS and cuFFT
  cuda-13     the toolkit is CUDA 13 or later
  torch  TORCH_INCLUDE names the folder of PyTorch's headers
  slow   lit was given `--param slow=1`
  packages    lit was given `--param dist=FOLDER`, which scripts/package filled
  man    man is installed
  sanitized   the build is that of scripts/fuzz
"""

import hashlib
import os
import shlex
import shutil
import sys
import tempfile
from pathlib import Path

import lit.formats

source = Path(config.source_root)
build = Path(config.build_root)
support = source / "test" / "support"


def scratch_root():
    """A folder outside the checkout, whose .clang-tidy, .clang-format,
    compilation database and repository the tool would otherwise find."""
    build_id = hashlib.sha256(bytes(build)).hexdigest()[:12]
    root = Path(tempfile.gettempdir()).resolve()
    root /= f"cuda-tidy-tests-{os.getuid()}-{build_id}"
    root.mkdir(mode=0o700, exist_ok=True)
    if root.lstat().st_uid != os.getuid():
        lit_config.fatal(f"{root} belongs to another user")
    return root


def has_header(toolkit, name):
    header = f"include/{name}"
    in_target = any(toolkit.glob(f"targets/*/{header}"))
    return in_target or (toolkit / header).exists()


def working_nvcc():
    """A toolkit that is enough for linting may have nvcc, yet lack a header
    that its generated code includes. Compiling to find out takes seconds."""
    toolkit = os.environ.get("CUDA_PATH")
    folders = f"{toolkit}/bin" if toolkit else (
        f"{os.environ['PATH']}:/usr/local/cuda/bin")
    nvcc = shutil.which("nvcc", path=folders)
    if not nvcc:
        return None
    root = Path(nvcc).resolve().parent.parent
    return nvcc if has_header(root, "fatbinary_section.h") else None


def script(name):
    return shlex.join([sys.executable, str(support / name)])


config.name = "cuda-tidy"
config.test_format = lit.formats.ShTest(execute_external=False)
config.suffixes = [".cu", ".cpp", ".test"]
config.excludes = ["Inputs", "support"]
config.test_source_root = str(source / "test")
config.test_exec_root = str(scratch_root())

# A test that hangs must not hold up the rest.
is_sanitized = config.build_type == "Sanitized"
if lit_config.maxIndividualTestTimeIsSupported[0] and not is_sanitized:
    lit_config.maxIndividualTestTime = 1200

# conda keeps FileCheck and its kin in a folder of their own.
llvm_tools = [config.llvm_tools, f"{config.llvm_tools}/../libexec/llvm"]
config.environment.update(
    PATH=os.pathsep.join([str(build / "bin"), *llvm_tools, os.environ["PATH"]]),
    PYTHONPATH=str(support),
    PYTHONDONTWRITEBYTECODE="1",
    # Tests share precompiled headers, and leave the user's cache alone.
    XDG_CACHE_HOME=str(build / "test" / "xdg-cache"),
)
for name in ("CUDA_PATH", "CUDA_HOME", "SARIF_SCHEMA"):
    if name in os.environ:
        config.environment[name] = os.environ[name]

nvcc = working_nvcc()
if nvcc:
    config.available_features.add("nvcc")
toolkit = Path(os.environ.get("CUDA_PATH", "/usr/local/cuda"))
if has_header(toolkit, "cublas_v2.h") and has_header(toolkit, "cufft.h"):
    config.available_features.add("cublas")
if has_header(toolkit, "cccl"):
    config.available_features.add("cuda-13")
torch = os.environ.get("TORCH_INCLUDE", "")
if torch:
    config.available_features.add("torch")
# A build for the CPU has every header but one that only sets macros.
torch_flags = ["-isystem", torch, "-isystem", f"{torch}/torch/csrc/api/include",
               "-DC10_CUDA_NO_CMAKE_CONFIGURE_FILE"]
if lit_config.params.get("slow"):
    config.available_features.add("slow")
if "dist" in lit_config.params:
    config.available_features.add("packages")
    config.environment["DIST"] = lit_config.params["dist"]
if shutil.which("man"):
    config.available_features.add("man")
if is_sanitized:
    config.available_features.add("sanitized")
    # Clang's own libraries are not instrumented, and a worker frees nothing.
    config.environment["ASAN_OPTIONS"] = (
        "allow_user_poisoning=0:detect_container_overflow=0:detect_leaks=0:"
        "malloc_context_size=0:allocator_release_to_os_interval_ms=-1:"
        "handle_segv=2:handle_abort=1:quarantine_size_mb=16")
    config.environment["UBSAN_OPTIONS"] = "print_stacktrace=1"

config.substitutions += [
    ("%check-rule", script("check_rule.py") + " %t.rule"),
    ("%verdicts", script("verdicts.py") + " %t.verdicts"),
    ("%status", shlex.quote(str(support / "status"))),
    ("%database", script("database.py")),
    ("%report", script("report.py")),
    ("%refuses", script("refuses.py")),
    ("%exactly", "FileCheck %s --match-full-lines "
     "--implicit-check-not={{.}} --check-prefix"),
    ("%enter-scratch",
     shlex.quote(str(support / "make-scratch")) + " %s %t && cd %t"),
    ("%torch", shlex.join(torch_flags)),
    ("%plugin", shlex.quote(str(build / "lib" / "libCudaTidyPlugin.so"))),
    ("%build", shlex.quote(str(build))),
    ("%root", shlex.quote(str(source))),
    ("%nvcc", shlex.quote(nvcc or "nvcc")),
    ("%python", shlex.quote(sys.executable)),
]
