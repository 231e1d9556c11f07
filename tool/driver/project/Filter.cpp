#include "tool/driver/project/Filter.h"
#include "llvm/Support/Regex.h"

namespace clang::cudatidy {

Expected<std::vector<tidy::FileFilter>> parseLineFilter(StringRef Json) {
  tidy::ClangTidyGlobalOptions Read;
  if (!Json.empty() && tidy::parseLineFilter(Json, Read))
    return llvm::createStringError(
        R"(--line-filter must look like [{"name":"a.cu","lines":[[1,9]]}])");
  return Read.LineFilter;
}

static bool matches(const std::optional<std::string> &Pattern, StringRef Path) {
  return Pattern && !Pattern->empty() && llvm::Regex(*Pattern).match(Path);
}

static bool passes(const Location &Where, const tidy::FileFilter &Filter) {
  return StringRef(Where.Path)
             .ends_with(
                 llvm::sys::path::remove_leading_dotslash(Filter.Name)) &&
         (Filter.LineRanges.empty() ||
          llvm::any_of(Filter.LineRanges, [&](const auto &Range) {
            return Range.first <= Where.Line && Where.Line <= Range.second;
          }));
}

bool isFilteredOut(const Finding &Found, const Job &Task,
                   ArrayRef<tidy::FileFilter> Lines) {
  const std::string &Path = Found.Where.Path;
  if (Path != Task.Build.File &&
      (!matches(Task.Options.HeaderFilterRegex, Path) ||
       matches(Task.Options.ExcludeHeaderFilterRegex, Path)))
    return true;
  return !Lines.empty() && llvm::none_of(Lines, [&](const auto &Filter) {
    return passes(Found.Where, Filter);
  });
}

} // namespace clang::cudatidy
