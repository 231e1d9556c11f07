#include "tool/driver/cache/ProjectHeaderPool.h"
#include "llvm/ADT/MapVector.h"
#include <list>

namespace clang::cudatidy {
namespace {

struct Opener {
  const Command &Build;
  Sharing &Share;
  std::vector<IncludeScan::Opening> Chain;
  /// The position in Chain of the header to try next.
  size_t Next = 1;

  std::string keyAt(size_t Position) const {
    Command Flags = Build;
    Flags.File = Chain[Position].Path;
    return Cache::keyOf(Flags.arguments(), Share.Header->Precompiled.Path);
  }

  /// Whether the files around the next header make no difference to it.
  bool suits(const ProjectHeader &Header) const {
    auto Matters = [&](const IncludeScan::Opening &Outer) {
      return llvm::is_contained(Header.Paths, Outer.Path) ||
             (!Outer.Guard.empty() &&
              (Share.Header->mentions(Outer.Guard) ||
               llvm::binary_search(Header.Identifiers,
                                   SharedHeader::hashOf(Outer.Guard))));
    };
    return !Header.Precompiled.Path.empty() &&
           llvm::none_of(ArrayRef(Chain).take_front(Next), Matters);
  }
};

} // namespace

void ProjectHeaderPool::adopt(const std::string &Key, ProjectHeader Header) {
  std::string Inputs = Store.putInputs(Header.Inputs);
  Ready[Key] =
      std::make_shared<Built>(Built{std::move(Header), std::move(Inputs)});
}

std::shared_ptr<const ProjectHeaderPool::Built>
ProjectHeaderPool::find(const std::string &Key) {
  if (Ready.try_emplace(Key).second)
    if (auto Kept = Store.get<ProjectHeader>(Key);
        Kept && Store.holds(Kept->Inputs, {}) &&
        (Kept->Precompiled.Path.empty() ||
         Store.holds(Kept->Precompiled, {}))) {
      Cache::touch(Kept->Precompiled.Path);
      adopt(Key, std::move(*Kept));
    }
  return Ready[Key];
}

void ProjectHeaderPool::extend(ArrayRef<const Command *> Builds,
                               MutableArrayRef<Sharing> Shares) {
  // To write a header and read it back costs about two more parses of it.
  constexpr unsigned FewestFiles = 4;
  std::list<Opener> Waiting;
  for (auto &&[Build, Share] : llvm::zip(Builds, Shares))
    if (Share.Header)
      Waiting.push_back({*Build, Share, Scan.openingOf(*Build)});

  while (!Waiting.empty()) {
    llvm::StringMap<unsigned> Files;
    for (const Opener &Each : Waiting)
      for (size_t Position = Each.Next; Position < Each.Chain.size();
           ++Position)
        ++Files[Each.keyAt(Position)];
    llvm::MapVector<std::string, const Opener *, llvm::StringMap<unsigned>>
        Orders;
    Waiting.remove_if([&](Opener &Each) {
      for (; Each.Next < Each.Chain.size(); ++Each.Next) {
        const std::string Key = Each.keyAt(Each.Next);
        const std::shared_ptr<const Built> Found = find(Key);
        if (Found && Each.suits(Found->Header)) {
          Each.Share.Own = {Found, &Found->Header};
          Each.Share.Inputs.push_back(Found->Inputs);
          return true;
        }
        if (!Found && Files[Key] >= FewestFiles) {
          Orders.try_emplace(Key, &Each);
          return false;
        }
      }
      return true;
    });

    Crew.run(
        "parsing the project's headers", Orders.size(),
        [&](size_t Index) {
          const Opener &First = *Orders.begin()[Index].second;
          return pack(ProjectHeader::build(
              First.Build, First.Chain[First.Next].Path, First.Share, Store));
        },
        [&](size_t Index, Expected<std::string> Bytes) {
          if (const auto Made = unpack<ProjectHeader>(
                  llvm::expectedToOptional(std::move(Bytes)).value_or(""))) {
            Store.put(Orders.begin()[Index].first, *Made);
            adopt(Orders.begin()[Index].first, *Made);
          }
        });
    // One whose worker failed, or never started, is not tried again.
    for (const std::string &Key : Orders.keys())
      if (!Ready[Key])
        adopt(Key, {});
  }
}

} // namespace clang::cudatidy
