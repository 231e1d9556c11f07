// RUN: %check-on-gpu %s

#include <cstdio>
#include <thrust/device_vector.h>
#include <thrust/reduce.h>

struct Track {
  int id;
  thrust::device_vector<int> hits;
};

int main() {
  thrust::device_vector<Track> tracks(2);
  tracks[1].hits.assign(3, 4);
  std::printf("%d\n",
              thrust::reduce(tracks[1].hits.begin(), tracks[1].hits.end()));
  // CHECK: 12
}
