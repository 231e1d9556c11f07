#include "checks/core/Respelled.h"
#include <map>
#include <mutex>

namespace clang::cudatidy {
namespace {

/// The saved text of each living buffer, by the buffer's end. A SourceManager
/// hands out only the bytes, and clangd has one on each of several threads.
struct SavedTexts {
  std::mutex Lock;
  std::map<const char *, std::string> ByEnd;
};

SavedTexts &savedTexts() {
  // A buffer may outlive the program's static objects.
  static auto *All = new SavedTexts;
  return *All;
}

class RespelledBuffer : public llvm::MemoryBuffer {
public:
  RespelledBuffer(StringRef Name, StringRef Saved, std::string Respelled)
      : Name(Name), Text(std::move(Respelled)) {
    assert(Saved.size() == Text.size() && "offsets must stay true");
    init(Text.data(), Text.data() + Text.size(), true);
    const std::scoped_lock Held(savedTexts().Lock);
    savedTexts().ByEnd[getBufferEnd()] = Saved;
  }
  ~RespelledBuffer() override {
    const std::scoped_lock Held(savedTexts().Lock);
    savedTexts().ByEnd.erase(getBufferEnd());
  }

  StringRef getBufferIdentifier() const override { return Name; }
  BufferKind getBufferKind() const override { return MemoryBuffer_Malloc; }

private:
  std::string Name;
  std::string Text;
};

} // namespace

std::unique_ptr<llvm::MemoryBuffer>
respelledBuffer(StringRef Name, StringRef Saved, std::string Text) {
  return std::make_unique<RespelledBuffer>(Name, Saved, std::move(Text));
}

StringRef asSaved(StringRef Part) {
  const std::scoped_lock Held(savedTexts().Lock);
  const auto Next = savedTexts().ByEnd.upper_bound(Part.data());
  if (Next == savedTexts().ByEnd.end())
    return Part;
  const auto &[End, Saved] = *Next;
  if (std::less()(Part.data(), End - Saved.size()))
    return Part;
  return StringRef(Saved).take_back(End - Part.data()).take_front(Part.size());
}

} // namespace clang::cudatidy
