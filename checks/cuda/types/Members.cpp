#include "checks/cuda/types/Members.h"
#include "llvm/ADT/StringSwitch.h"

namespace clang::cudatidy {

MemberUse memberUseOf(llvm::StringRef Name) {
  using Use = MemberUse;
  return llvm::StringSwitch<Use>(Name)
      .Case("size", Use::Size)
      .Case("empty", Use::Empty)
      .Cases({"capacity", "max_size", "get_allocator"}, Use::Query)
      .Case("data", Use::Data)
      .Cases({"begin", "cbegin"}, Use::Begin)
      .Cases({"end", "cend"}, Use::End)
      .Cases({"rbegin", "crbegin"}, Use::ReverseBegin)
      .Cases({"rend", "crend"}, Use::ReverseEnd)
      .Case("front", Use::Front)
      .Case("back", Use::Back)
      .Case("at", Use::At)
      .Case("resize", Use::Resize)
      .Case("reserve", Use::Reserve)
      .Cases({"push_back", "emplace_back"}, Use::Append)
      .Case("pop_back", Use::RemoveLast)
      .Cases({"insert", "emplace"}, Use::Insert)
      .Case("erase", Use::Erase)
      .Case("assign", Use::Assign)
      .Case("clear", Use::Clear)
      .Case("shrink_to_fit", Use::Shrink)
      .Case("swap", Use::Swap)
      .Default(Use::Unknown);
}

} // namespace clang::cudatidy
