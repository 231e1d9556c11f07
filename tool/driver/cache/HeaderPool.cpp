#include "tool/driver/cache/HeaderPool.h"

namespace clang::cudatidy {

static StringRef macroName(StringRef Flag) {
  return Flag.drop_front(2).take_until(
      [](char Each) { return Each == '=' || Each == '('; });
}

/// A first guess, which saves building a header only to learn the answer.
static bool looksLikeSetting(StringRef Macro) {
  return llvm::any_of(
      std::array{"_", "NDEBUG", "THRUST_", "CUB_", "CCCL_"},
      [&](StringRef Start) { return Macro.starts_with(Start); });
}

void HeaderPool::adopt(const std::string &Key, SharedHeader Header) {
  std::vector<std::string> Inputs{Store.putInputs(Header.Inputs)};
  Ready[Key] = {std::make_shared<SharedHeader>(std::move(Header)), nullptr,
                std::move(Inputs)};
}

void HeaderPool::obtain(const std::map<std::string, Group> &Groups) {
  // Past this, the union is of several projects, and starts afresh.
  constexpr size_t MostNames = 400;
  struct Order {
    const std::string &Key;
    const Command &Flags;
    std::vector<std::string> Names;
  };
  std::vector<Order> Orders;
  for (const auto &[Key, Wanted] : Groups) {
    if (!Ready.contains(Key))
      if (auto Kept = Store.get<SharedHeader>(Key);
          Kept && Store.holds(Kept->Inputs, {}) &&
          (Kept->Precompiled.Path.empty() ||
           Store.holds(Kept->Precompiled, {}))) {
        Cache::touch(Kept->Precompiled.Path);
        adopt(Key, std::move(*Kept));
      }
    const SharedHeader *Known =
        Ready.contains(Key) ? Ready[Key].Header.get() : nullptr;
    if (Known && llvm::all_of(Wanted.Names, [&](const std::string &Name) {
          return Known->covers(Name);
        }))
      continue;
    // For one file, and no later run, a header costs more than it saves.
    if (!Store.isKept() && (Known || Wanted.Members.size() == 1))
      continue;
    auto Names = Wanted.Names;
    if (Known && Known->Asked.size() < MostNames)
      Names.insert_range(Known->Asked);
    Orders.push_back({Key, Wanted.Flags, Names.takeVector()});
  }

  Crew.run(
      "parsing system headers", Orders.size(),
      [&](size_t Index) {
        return pack(SharedHeader::build(Orders[Index].Flags,
                                        Orders[Index].Names, Store));
      },
      [&](size_t Index, Expected<std::string> Bytes) {
        if (auto Built = unpack<SharedHeader>(
                llvm::expectedToOptional(std::move(Bytes)).value_or(""))) {
          Store.put(Orders[Index].Key, *Built);
          adopt(Orders[Index].Key, std::move(*Built));
        }
      });
}

const HeaderPool::Probe &HeaderPool::probe(const std::string &Folder,
                                           const SharedHeader &Header) {
  const auto [Known, IsNew] =
      Probed.try_emplace({Folder, Header.Precompiled.Path});
  if (!IsNew)
    return Known->second;
  InputRecorder Disk;
  StringRef AbsentStart;
  for (const StringRef Name : Header.Spellings) {
    const StringRef Start = Name.split('/').first;
    if (Start.empty() || Start.starts_with(".") || Start == AbsentStart)
      continue;
    if (!Disk.exists(Folder + "/" + Start))
      AbsentStart = Start;
    else if (const auto Found = Disk.status(Folder + "/" + Name);
             Found && !Found->isDirectory())
      Known->second.Shadowed.push_back(Name.str());
  }
  Known->second.Inputs = Store.putInputs(Disk.inputs());
  return Known->second;
}

Sharing HeaderPool::offer(const Command &Build, Sharing Found) {
  if (!Found.Header || Found.Header->Precompiled.Path.empty())
    return {};
  for (const std::string &Folder : Build.IncludeDirs) {
    const Probe &Seen = probe(Folder, *Found.Header);
    llvm::append_range(Found.Shadowed, Seen.Shadowed);
    Found.Inputs.push_back(Seen.Inputs);
  }
  return Found;
}

std::vector<Sharing> HeaderPool::provide(ArrayRef<const Command *> Builds) {
  std::vector<Sharing> Provided(Builds.size());
  // The macros from commands that must be set when the header is built. Only a
  // built header shows them all, so a file may need a second round.
  llvm::StringSet<> Settings;
  std::vector<size_t> Pending(Builds.size());
  std::iota(Pending.begin(), Pending.end(), 0);
  while (!Pending.empty()) {
    std::map<std::string, Group> Groups;
    for (const size_t Index : std::exchange(Pending, {})) {
      const Command &Build = *Builds[Index];
      Command Flags{"/", "", Build.IsCuda, Build.SystemFlags};
      llvm::copy_if(Build.Macros, std::back_inserter(Flags.Macros),
                    [&](StringRef Flag) {
                      return looksLikeSetting(macroName(Flag)) ||
                             Settings.contains(macroName(Flag));
                    });
      Group &Joined = Groups[Cache::keyOf(Flags.arguments())];
      Joined.Flags = std::move(Flags);
      Joined.Members.push_back(Index);
      Joined.Names.insert_range(Scan.of(Build).Others);
    }
    obtain(Groups);

    for (const auto &[Key, Joined] : Groups) {
      const Sharing Found = Ready.contains(Key) ? Ready[Key] : Sharing();
      for (const size_t Index : Joined.Members) {
        bool Fits = true;
        for (const std::string &Flag : Builds[Index]->Macros)
          if (Found.Header && Found.Header->mentions(macroName(Flag)) &&
              !llvm::is_contained(Joined.Flags.Macros, Flag)) {
            Settings.insert(macroName(Flag));
            Fits = false;
          }
        if (Fits)
          Provided[Index] = offer(*Builds[Index], Found);
        else
          Pending.push_back(Index);
      }
    }
  }
  return Provided;
}

} // namespace clang::cudatidy
