// A unit's view of the others: their answers, and their files.
//
// Code in another unit takes part in events as stand-ins. These are nodes with
// no body or parent, whose locations lie in that unit's file, so that they can
// be quoted and noted like any others.

#pragma once

#include "checks/core/Unit.h"
#include "checks/core/linking/Exchange.h"
#include "llvm/ADT/StringSet.h"

namespace clang::cudatidy {

class Elsewhere {
public:
  explicit Elsewhere(Unit &TU) : TU(TU) {}

  /// Null where a file is checked alone.
  OtherUnits *Source = nullptr;
  /// If set, it gets the position of each question that is asked.
  llvm::SetVector<unsigned> *Log = nullptr;

  /// Null if there is no answer.
  const Answer *ask(const Question &Asked);
  /// The same for a function that only another unit can define. A prefix
  /// chooses among its exports.
  const Answer *askAbout(const FunctionDecl *Function, StringRef Prefix = "");
  Question questionAbout(const NamedDecl *Declaration, Question::About Is);
  /// The positions of those that have been asked so far.
  std::vector<unsigned> questionsAboutCalls() const;
  /// The same in each unit that can name the declaration.
  const std::string &keyOf(const NamedDecl *Declaration);

  /// Opens the file if need be. Invalid if it does not have the place.
  SourceRange rangeOf(const Location &Where);
  /// Whether a file was opened only for stand-ins.
  bool holds(StringRef Path) const { return Opened.contains(Path); }
  bool holds(SourceLocation Loc) const {
    return !Foreign.empty() && Foreign.contains(TU.Sources.getFileID(Loc));
  }
  const llvm::StringSet<> &files() const { return Opened; }

  struct StandIn {
    Spot At;
    /// For a kernel, the unit that defines it.
    std::string Definer;
  };
  void add(const void *Node, StandIn Made) { StandIns[Node] = std::move(Made); }
  void setKey(const NamedDecl *Made, std::string Key) {
    Keys[Made] = std::move(Key);
  }
  /// Null for a real statement or declaration.
  const StandIn *standIn(const void *Node) const {
    const auto Found = StandIns.find(Node);
    return Found == StandIns.end() ? nullptr : &Found->second;
  }

private:
  FileID open(const std::string &Path);

  Unit &TU;
  std::map<Question, std::pair<unsigned, std::optional<Answer>>> Answers;
  std::map<const Decl *, std::string> Keys;
  std::map<const void *, StandIn> StandIns;
  llvm::StringMap<FileID> Files;
  llvm::StringSet<> Opened;
  llvm::DenseSet<FileID> Foreign;
};

} // namespace clang::cudatidy
