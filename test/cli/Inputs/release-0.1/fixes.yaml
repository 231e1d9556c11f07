---
MainSourceFile:  '@PROJECT@/old.cu'
Diagnostics:
  - DiagnosticName:  cuda-memcpy-container
    DiagnosticMessage:
      Message:         'cudaMemcpy reads the std::vector object named ''values'', not its elements'
      FilePath:        '@PROJECT@/old.cu'
      FileOffset:      112
      Replacements:
        - FilePath:        '@PROJECT@/old.cu'
          Offset:          112
          Length:          7
          ReplacementText: 'values.data()'
    Level:           Warning
    BuildDirectory:  ''
  - DiagnosticName:  cuda-memset-value
    DiagnosticMessage:
      Message:         'cudaMemset takes the value first and then the size, so it takes ''0'' for the number of bytes'
      FilePath:        '@PROJECT@/old.cu'
      FileOffset:      230
      Replacements:
        - FilePath:        '@PROJECT@/old.cu'
          Offset:          230
          Length:          15
          ReplacementText: '0'
        - FilePath:        '@PROJECT@/old.cu'
          Offset:          247
          Length:          1
          ReplacementText: 'n * sizeof(int)'
    Level:           Warning
    BuildDirectory:  ''
  - DiagnosticName:  cuda-memset-value
    DiagnosticMessage:
      Message:         'cudaMemset takes the value first and then the size, so it takes ''0'' for the number of bytes'
      FilePath:        '@PROJECT@/old.cu'
      FileOffset:      278
      Replacements:
        - FilePath:        '@PROJECT@/old.cu'
          Offset:          278
          Length:          15
          ReplacementText: '0'
        - FilePath:        '@PROJECT@/old.cu'
          Offset:          295
          Length:          1
          ReplacementText: 'n * sizeof(int)'
    Level:           Warning
    BuildDirectory:  ''
  - DiagnosticName:  cuda-memset-value
    DiagnosticMessage:
      Message:         'cudaMemset takes the value first and then the size, so it takes ''0'' for the number of bytes'
      FilePath:        '@PROJECT@/old.cu'
      FileOffset:      315
      Replacements:
        - FilePath:        '@PROJECT@/old.cu'
          Offset:          315
          Length:          15
          ReplacementText: '0'
        - FilePath:        '@PROJECT@/old.cu'
          Offset:          332
          Length:          1
          ReplacementText: 'n * sizeof(int)'
    Level:           Warning
    BuildDirectory:  ''
  - DiagnosticName:  cuda-mismatched-free
    DiagnosticMessage:
      Message:         cudaFree cannot release this pinned host memory, which needs cudaFreeHost
      FilePath:        '@PROJECT@/old.cu'
      FileOffset:      404
      Replacements:
        - FilePath:        '@PROJECT@/old.cu'
          Offset:          404
          Length:          16
          ReplacementText: 'cudaFreeHost(pinned)'
    Notes:
      - Message:         cudaMallocHost allocates pinned host memory here
        FilePath:        '@PROJECT@/old.cu'
        FileOffset:      373
        Replacements:    []
    Level:           Warning
    BuildDirectory:  ''
  - DiagnosticName:  cuda-use-after-free
    DiagnosticMessage:
      Message:         this frees memory that has already been freed
      FilePath:        '@PROJECT@/old.cuh'
      FileOffset:      88
      Replacements:    []
    Notes:
      - Message:         the memory is freed here
        FilePath:        '@PROJECT@/old.cuh'
        FileOffset:      68
        Replacements:    []
      - Message:         cudaMalloc allocates device memory here
        FilePath:        '@PROJECT@/old.cuh'
        FileOffset:      42
        Replacements:    []
    Level:           Warning
    BuildDirectory:  ''
...
