#include <vector>
using Buffer = std::vector<int>;
