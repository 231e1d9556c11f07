// Lets a run that is told to stop report what it has.

#pragma once

#include <csignal>
#include <map>

namespace clang::cudatidy {

/// While this lives, SIGINT and SIGTERM only make wasInterrupted true. One that
/// is repeated some seconds later still ends the program.
class CaughtInterrupts {
public:
  CaughtInterrupts();
  ~CaughtInterrupts();
  CaughtInterrupts(const CaughtInterrupts &) = delete;
  CaughtInterrupts &operator=(const CaughtInterrupts &) = delete;

private:
  std::map<int, struct sigaction> Before;
};

bool wasInterrupted();

} // namespace clang::cudatidy
