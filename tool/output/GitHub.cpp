// Workflow commands, which GitHub Actions shows as annotations.

#include "tool/output/Summary.h"

namespace clang::cudatidy {

static std::string escaped(StringRef Text, StringRef Special) {
  std::string Safe;
  for (const char Each : asUtf8(Text)) {
    if (Special.contains(Each))
      Safe += "%" + llvm::toHex(StringRef(&Each, 1));
    else
      Safe += std::iscntrl(static_cast<unsigned char>(Each)) ? ' ' : Each;
  }
  return Safe;
}

static void annotate(const Summary &Run, StringRef Level, const Location &Where,
                     StringRef Title, StringRef Message, raw_ostream &Out) {
  constexpr llvm::StringLiteral InProperty = "%\r\n:,";
  Out << "::" << Level
      << " file=" << escaped(Run.fromRoot(Where.Path), InProperty);
  if (Where.Line != 0)
    Out << ",line=" << Where.Line
        << ",col=" << Run.sourceOf(Where.Path).positionOf(Where.Offset).Column;
  Out << ",title=" << escaped(Title, InProperty)
      << "::" << escaped(Message, "%\r\n") << '\n';
}

void printGitHub(const Summary &Run, raw_ostream &Out) {
  for (const Summary::File &Each : Run.Files)
    if (Each.Outcome != Status::Analysed)
      annotate(Run, Each.IsExcused ? "notice" : "error", Each.firstError(),
               "cuda-tidy", Run.troubleWith(Each), Out);
  for (const Finding &Found : Run.Findings) {
    // The job's log shows the message alone.
    std::string Message = Run.placeOf(Found.Where) + ": " + Found.Message;
    for (const Note &Each : Found.Notes)
      Message += "\n" + Run.placeOf(Each.Where) + ": note: " + Each.Message;
    if (Found.Remedy)
      Message += "\n" + titleOf(*Found.Remedy);
    annotate(Run, severityOf(Found), Found.Where, Found.Check, Message, Out);
  }
}

} // namespace clang::cudatidy
