// RUN: %report 2 %s -- | FileCheck %s
// CHECK: analysed-with-errors

// The members of a class with an error keep initialisers that have no type.
struct Floats {
  float *data();
};
struct View {
  explicit View(Floats &v) : values(v.data()) {}
  float *values;
  float other(missing);
  Unknown first;
};
struct Holder {
  explicit Holder(Unknown &v) : values(v.data()), same(v) {}
  explicit Holder(Floats &v) : values(v.absent()), same(v.absent) {}
  float *values;
  Floats &same;
};
