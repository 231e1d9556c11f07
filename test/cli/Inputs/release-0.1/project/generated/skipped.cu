void clear(int *p, int n) { cudaMemset(p, n * sizeof(int), 0); }
