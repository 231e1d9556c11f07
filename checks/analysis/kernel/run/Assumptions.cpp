#include "checks/analysis/kernel/run/Assumptions.h"

namespace clang::cudatidy::kernel {

namespace {
/// The values that are left for each stamp.
class Ranges {
public:
  /// Says whether any value is left.
  bool assume(const Assumption &Made, unsigned Thread);

private:
  struct Left {
    Interval Between;
    SmallVector<int64_t, 1> Except;
  };
  std::map<uint64_t, Left> ByStamp;
};
} // namespace

bool Ranges::assume(const Assumption &Made, unsigned Thread) {
  if (Made.Level == Doubt::Unclear || Made.Gap->isKnownIn(Thread))
    return true;
  const int64_t Stamp = stampPart((*Made.Gap)[Thread]);
  const int64_t Known = knownPart((*Made.Gap)[Thread]);
  // The gap is zero where the stamp, with its sign dropped, has this value.
  const int64_t Root = Stamp > 0 ? -Known : Known;
  auto &[Between, Except] = ByStamp[llvm::AbsoluteValue(Stamp)];
  const bool IsAbove = Made.Holds != (Stamp > 0);
  if (!Made.IsOrder && !Made.Holds)
    Except.push_back(Root);
  if (Made.IsOrder ? IsAbove : Made.Holds)
    Between.Low = std::max(Between.Low, Root + (Made.IsOrder && Made.Holds));
  if (Made.IsOrder ? !IsAbove : Made.Holds)
    Between.High = std::min(Between.High, Root - (Made.IsOrder && Made.Holds));
  return Between.Low < Between.High ||
         (Between.Low == Between.High &&
          !llvm::is_contained(Except, Between.Low));
}

static bool search(SmallVector<Presence, 2> Left, Ranges Values, Doubt Most,
                   int &Steps) {
  while (!Left.empty()) {
    auto &[Assumed, Thread] = Left.back();
    if (!Assumed) {
      Left.pop_back();
      continue;
    }
    if (--Steps < 0)
      return false;
    const Assumption &Next = *Assumed;
    if (!Next.Either.empty())
      return llvm::any_of(Next.Either, [&](const Assumption::Way &Each) {
        Left.back().Assumed = Each.Assumed;
        return Each.Taken[Left.back().Thread] &&
               search(Left, Values, Most, Steps);
      });
    if ((Next.Level > Most && !Next.Gap->isKnownIn(Thread)) ||
        !Values.assume(Next, Thread))
      return false;
    Assumed = Next.Outer;
  }
  return true;
}

bool canCoincide(ArrayRef<Presence> All, Doubt Most) {
  constexpr int MostSteps = 400;
  int Steps = MostSteps;
  return search(SmallVector<Presence, 2>(All), {}, Most, Steps);
}

Doubt doubtOf(const LaneValues &Gap, bool IsOrder, const Team &Among) {
  if (Gap.Rests == Basis::Unclear)
    return Doubt::Unclear;
  if (Gap.Rests == Basis::Data)
    return IsOrder ? Doubt::Data : Doubt::Picks;
  if (Among.spreadOf(Gap) == Spread::None)
    return IsOrder ? Doubt::Size : Doubt::Mode;
  // With one stamp in all threads, the ranges settle who else can be here.
  return llvm::all_equal(llvm::map_range(Gap.Numbers, stampPart))
             ? Doubt::Size
             : Doubt::Picks;
}

} // namespace clang::cudatidy::kernel
