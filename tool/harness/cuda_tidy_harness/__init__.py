"""Fixes a copy of a CUDA program, builds it with nvcc and runs it on a GPU.

The first half (program, mirror, prepare) needs cuda-tidy, and writes a
folder that holds both versions and a plan. The second half (build, execute,
trial) needs only that folder, nvcc and Python's standard library. The jobs in
`witness` and `project` have the same two halves.
"""
