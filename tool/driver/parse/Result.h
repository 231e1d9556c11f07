// What checking one file gives. Workers send it, and the cache keeps it.

#pragma once

#include "checks/core/Archive.h"
#include "checks/core/Claim.h"
#include "checks/core/linking/Exchange.h"
#include "tool/driver/parse/InputRecorder.h"

namespace clang::cudatidy {

/// In order of badness.
enum class Status : uint8_t { Analysed, AnalysedWithErrors, Failed };

enum class Route : uint8_t { Alone, SharedHeader, ProjectHeader, Cached };

struct AskedQuestion {
  Question Asked;
  /// Of the answer, or zero if there was none.
  uint64_t Digest = 0;
  /// The unit that gave it.
  std::string From;
};

struct FileResult {
  std::string Path;
  Status Outcome = Status::Analysed;
  /// The compile errors that no finding explains, or why the file failed.
  std::vector<Note> Errors;
  bool HasExplainedErrors = false;
  /// Errors names only the headers and the features that it lacks.
  bool HasGaps = false;
  /// It turned out not to use CUDA, so its errors are not ours to report.
  bool IsPlain = false;
  std::vector<Finding> Findings;
  std::vector<Claim> Claims;
  /// The file, and each header of the user's that it read.
  std::vector<std::string> UserFiles;
  std::vector<Input> Inputs;
  /// The cache's keys for the inputs that it has in common with other files.
  std::vector<std::string> SharedInputs;
  Route Way = Route::Alone;
  std::vector<LimitReached> Limits;
  std::string Dumped;
  std::vector<AskedQuestion> Questions;
  std::vector<Exported> Exports;
  /// Whether those have its functions, and not just its members and globals.
  bool OffersFunctions = false;

  /// Whether it may have any code in it, for all that is known.
  bool isUnread() const { return Outcome == Status::Failed || HasGaps; }

  static FileResult failure(const std::string &Path, std::string Why) {
    return {Path, Status::Failed, {{{Path}, std::move(Why)}}};
  }
};

CUDA_TIDY_FIELDS(AskedQuestion, Asked, Digest, From)
CUDA_TIDY_FIELDS(Note, Where, Message)
CUDA_TIDY_FIELDS(LimitReached, Name, Where)
CUDA_TIDY_FIELDS(Edit, Path, Offset, Length, Text)
CUDA_TIDY_FIELDS(EditList, Shared)
CUDA_TIDY_FIELDS(Fix, Title, Safe, Edits)
CUDA_TIDY_FIELDS(Witness::Number, Name, Amount)
CUDA_TIDY_FIELDS(Witness::Thread, BlockIndex, ThreadIndex)
CUDA_TIDY_FIELDS(Witness, Kernel, Grid, Block, SharedBytes, Arguments, Buffers,
                 Threads)
CUDA_TIDY_FIELDS(Finding, Check, Message, Where, Notes, Remedy, Group,
                 Suppressed, IsError, Shown, Replay)
CUDA_TIDY_FIELDS(Claim::Piece, When, Text)
CUDA_TIDY_FIELDS(Claim::Draft, Where, Pieces, Separator)
CUDA_TIDY_FIELDS(Claim::Veto, When, Why)
CUDA_TIDY_FIELDS(Claim, Key, Name, Title, Visible, AwaitsDefinition, Definition,
                 Needs, Guesses, Drafts, Vetoes)
CUDA_TIDY_FIELDS(FileResult, Path, Outcome, Errors, HasExplainedErrors, HasGaps,
                 IsPlain, Findings, Claims, UserFiles, Inputs, SharedInputs,
                 Way, Limits, Dumped, Questions, Exports, OffersFunctions)

} // namespace clang::cudatidy
