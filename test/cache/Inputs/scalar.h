#include <vector>
using Buffer = int; // same size
