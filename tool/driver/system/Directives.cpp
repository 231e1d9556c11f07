#include "tool/driver/system/Directives.h"
#include "checks/core/Tokens.h"

namespace clang::cudatidy {

std::vector<ScannedDirective> scanDirectives(const std::string &Text) {
  std::vector<ScannedDirective> All;
  StringRef Rest = Text;
  Rest.consume_front(ByteOrderMark);
  while (!Rest.empty()) {
    SmallVector<directive::Token> Lexed;
    SmallVector<directive::Directive> Found;
    const bool GaveUp = scanSourceForDependencyDirectives(Rest, Lexed, Found);
    for (const directive::Directive &Each : Found) {
      if (Each.Tokens.size() < 2 || Each.Tokens.front().isNot(tok::hash))
        continue;
      All.push_back({Each.Kind});
      for (const directive::Token &Word : Each.Tokens.drop_front(2))
        if (Word.isNot(tok::eod))
          All.back().Words.push_back(Rest.substr(Word.Offset, Word.Length));
    }
    if (!GaveUp)
      break;
    // It stops at a malformed line, which may be in a branch that is off.
    Rest = Rest.substr(Lexed.empty() ? 0 : Lexed.back().getEnd())
               .split('\n')
               .second;
  }
  return All;
}

} // namespace clang::cudatidy
