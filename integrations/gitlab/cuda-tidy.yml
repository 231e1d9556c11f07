# A job to extend. Its image must have git, g++ and the CUDA toolkit. It uses
# the first of:
# - CUDA_TIDY_PACKAGE, the path or URL of cuda-tidy's tarball;
# - the cuda-tidy on PATH;
# - a build of the git repository CUDA_TIDY_SOURCE, at its branch or tag
#   CUDA_TIDY_REF if that is set.
.cuda-tidy:
  variables:
    # Words that are split at spaces: options, files and folders.
    CUDA_TIDY_ARGUMENTS: .
  cache:
    key: cuda-tidy-$CI_JOB_NAME_SLUG
    paths: [.cuda-tidy-cache]
    when: always
  script:
    - |
      tool=$(mktemp -d)
      if [ -n "${CUDA_TIDY_PACKAGE:-}" ]; then
        case $CUDA_TIDY_PACKAGE in
          *://*) curl -fsSL -o "$tool/package" --url "$CUDA_TIDY_PACKAGE" ;;
          *) cp -- "$CUDA_TIDY_PACKAGE" "$tool/package" ;;
        esac
        tar -xzf "$tool/package" -C "$tool" --strip-components=1 --no-same-owner
        PATH=$tool/bin:$PATH
      elif ! command -v cuda-tidy >/dev/null; then
        git clone --quiet --depth=1 ${CUDA_TIDY_REF:+"--branch=$CUDA_TIDY_REF"} -- \
          "${CUDA_TIDY_SOURCE:?set CUDA_TIDY_PACKAGE or CUDA_TIDY_SOURCE}" "$tool/source"
        "$tool/source/scripts/install" "$tool/built"
        PATH=$tool/built/bin:$PATH
      fi
    - |
      set -f
      shard=${CI_NODE_INDEX:-1}/${CI_NODE_TOTAL:-1}
      # The legs of a matrix, named "job: [value]", are numbered too. Each has
      # a configuration of its own, so it checks every file.
      case ${CI_JOB_NAME:-} in *\]) shard=1/1 ;; esac
      set -- --cache-dir=.cuda-tidy-cache "--shard=$shard" $CUDA_TIDY_ARGUMENTS
      # The second run finds its results in the cache, and gives the verdict.
      cuda-tidy --output-format=gitlab "$@" >gl-code-quality-report.json 2>/dev/null || true
      cuda-tidy "$@"
  artifacts:
    when: always
    reports:
      codequality: gl-code-quality-report.json
