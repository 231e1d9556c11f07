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
  # git names its index only to the hooks of a commit. With neither that nor a
  # range, as under --all-files, the whole project is checked.
  entry: >-
    sh -c 'since=$PRE_COMMIT_FROM_REF;
    [ -n "$since" ] || [ -z "$GIT_INDEX_FILE" ] ||
    since=$(git rev-parse --quiet --verify HEAD);
    exec cuda-tidy ${since:+"--changed-since=$since"} . "$@"' sh
  language: system
  files: (\.(cu|cuh|cpp|cc|cxx|h|hpp|hh|hxx|inl)|(^|/)\.clang-tidy)$
  pass_filenames: false
