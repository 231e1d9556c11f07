#include "tool/output/SourceText.h"
#include "checks/core/Tokens.h"
#include "clang/Basic/CharInfo.h"
#include "llvm/Support/ConvertUTF.h"

namespace clang::cudatidy {

SourceText::SourceText(StringRef Bytes) : Bytes(Bytes) {
  llvm::StringMap<unsigned> Seen;
  StringRef Heading;
  Bytes.consume_front(ByteOrderMark);
  do {
    const StringRef Text = Bytes.take_front(Bytes.find_first_of("\r\n"));
    if (!Text.empty() && isAsciiIdentifierStart(Text.front()))
      Heading = Text;
    Lines.push_back({Text, Heading, Seen[essenceOf(Text)]++});
    Bytes = Bytes.drop_front(Text.size());
  } while (Bytes.consume_front("\r\n") || Bytes.consume_front("\n") ||
           Bytes.consume_front("\r"));
}

const SourceText::Line &SourceText::lineAt(unsigned Offset) const {
  return *std::prev(
      llvm::partition_point(llvm::drop_begin(Lines), [&](const Line &Each) {
        return Each.Text.data() - Bytes.data() <= Offset;
      }));
}

StringRef SourceText::startOfLine(unsigned Offset) const {
  const StringRef Text = lineAt(Offset).Text;
  const size_t Begin = Text.data() - Bytes.data();
  return Text.take_front(Offset - std::min<size_t>(Begin, Offset));
}

SourceText::Position SourceText::positionOf(unsigned Offset) const {
  SmallVector<llvm::UTF16> Units;
  llvm::convertUTF8ToUTF16String(asUtf8(startOfLine(Offset)), Units);
  return {static_cast<unsigned>(&lineAt(Offset) - Lines.data() + 1),
          static_cast<unsigned>(Units.size() + 1)};
}

const SourceText &Sources::of(StringRef Path) {
  if (const auto Read = Known.find(Path); Read != Known.end())
    return Read->second;
  const std::string &Bytes = Texts && Texts->contains(Path.str())
                                 ? Texts->at(Path.str())
                                 : Buffers.emplace_back(peekAt(Path));
  return Known.try_emplace(Path, Bytes).first->second;
}

std::string codeOf(StringRef Line) {
  SmallVector<StringRef> Words;
  llvm::SplitString(Line.split("//").first, Words);
  return asUtf8(llvm::join(Words, " "));
}

std::string essenceOf(StringRef Line) {
  std::string Code = codeOf(Line);
  llvm::erase(Code, ' ');
  return Code;
}

std::string printable(StringRef Text) {
  std::string Safe = asUtf8(Text);
  std::ranges::replace_if(
      Safe, [](unsigned char Each) { return std::iscntrl(Each); }, ' ');
  return Safe;
}

} // namespace clang::cudatidy
