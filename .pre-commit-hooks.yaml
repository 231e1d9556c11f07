# Both hooks use the cuda-tidy on PATH, which runs its own workers.
- id: cuda-tidy
  name: cuda-tidy
  description: Checks the staged .cu files.
  entry: cuda-tidy
  language: system
  files: \.cu$
  require_serial: true

- id: cuda-tidy-affected
  name: cuda-tidy
  description: Checks every file that the commit affects, also through a header.
  entry: cuda-tidy --changed-since=HEAD .
  language: system
  files: (\.(cu|cuh|cpp|cc|cxx|h|hpp|hh|hxx|inl)|(^|/)\.clang-tidy)$
  pass_filenames: false
