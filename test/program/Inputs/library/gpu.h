#pragma once
#include <cstddef>

struct Image {
  float *pixels;
  int count;
};

float *deviceFloats(size_t count);
void managedFloats(float **out, size_t count);
float *floats(size_t count, bool onDevice);
Image deviceImage(int count);
void release(float *data);
void releaseAndClear(float *&data);
void keep(float *data);
void scale(float *data, int count);
void scaleIf(float *data, int count, bool onDevice);
void fillBlocks(float *data, int blocks, int threads);
void brighten(Image image);
void upload(float *to, const float *from, size_t count);
void clear(void *data, size_t bytes);
void sortOnDevice(float *data, int count);
void finish();
void say(const char *text);
void setUp(int count);
void tearDown();
float *workspace();

class Buffer {
public:
  explicit Buffer(size_t count);
  ~Buffer();
  float *data();
  float first() const;

  float *raw;
};
