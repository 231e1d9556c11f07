// RUN: %status 0 cuda-tidy %s -- -std=c++17
// RUN: %status 2 cuda-tidy %s --

// Only GNU's standards, which are the default, have these as macros.
enum class System { linux, unix };
