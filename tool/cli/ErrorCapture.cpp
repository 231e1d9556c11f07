#include "tool/cli/ErrorCapture.h"
#include <algorithm>
#include <sys/mman.h>
#include <unistd.h>

namespace clang::cudatidy {

// If either call fails, so does dup2, and the text is printed as usual.
ErrorCapture::ErrorCapture()
    : Original(dup(STDERR_FILENO)),
      Held(Original < 0 ? -1 : memfd_create("errors", 0)) {
  dup2(Held, STDERR_FILENO);
}

ErrorCapture::~ErrorCapture() {
  dup2(Original, STDERR_FILENO);
  close(Original);
  close(Held);
}

std::string ErrorCapture::text() const {
  std::string Text(4096, '\0');
  Text.resize(std::max<ssize_t>(pread(Held, Text.data(), Text.size(), 0), 0));
  return Text;
}

} // namespace clang::cudatidy
