# A job to extend. Its image must have cuda-tidy, git and the CUDA toolkit.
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
