# Both hooks take `--package=PATH-OR-URL` among their arguments. cuda-tidy runs
# its own workers.
- id: cuda-tidy
  name: cuda-tidy
  description: Checks the staged .cu files.
  entry: integrations/pre-commit/hook staged
  language: script
  files: \.cu$
  require_serial: true

- id: cuda-tidy-affected
  name: cuda-tidy
  description: Checks every file that the commit affects, also through a header.
  entry: integrations/pre-commit/hook affected
  language: script
  files: (\.(cu|cuh|cpp|cc|cxx|h|hpp|hh|hxx|inl)|(^|/)\.clang-tidy)$
  pass_filenames: false
