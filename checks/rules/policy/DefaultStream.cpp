#include "checks/core/Check.h"
#include "checks/cuda/calls/Algorithms.h"
#include "checks/cuda/types/ExecutionSpace.h"
#include "checks/cuda/types/Handles.h"
#include "checks/cuda/types/Types.h"
#include "checks/rewrite/Placement.h"

namespace clang::cudatidy {
namespace {

bool isStream(const ValueDecl *Variable) {
  const QualType Type = Variable->getType().getNonReferenceType();
  return !nameOf(Variable).empty() && Type->isPointerType() &&
         nameOf(Type->getPointeeCXXRecordDecl()) == "CUstream_st";
}

/// Whether a stream has been created before Site, and not yet destroyed.
bool isLive(const VarDecl *Stream, const Expr *Site, const Unit &TU) {
  bool Live = isa<ParmVarDecl>(Stream) || Stream->hasInit();
  for (const Expr *Use : TU.Code.references(Stream))
    if (TU.Sources.isBeforeInTranslationUnit(Use->getBeginLoc(),
                                             Site->getBeginLoc())) {
      const std::optional<Call> User = callOf(TU.Code.writtenParent(Use));
      Live = !User || nameOf(User->Callee) != "cudaStreamDestroy";
    }
  return Live;
}

/// The streams among the parameters and locals, or else among the members.
SmallVector<const ValueDecl *> streamsAt(const Expr *Site,
                                         ArrayRef<const VarDecl *> Variables,
                                         const Unit &TU) {
  SmallVector<const ValueDecl *> Found;
  for (const VarDecl *Each : Variables)
    if (isInScope(Each, Site, TU) && isLive(Each, Site, TU))
      Found.push_back(Each);
  if (const auto *Method =
          dyn_cast_or_null<CXXMethodDecl>(TU.Code.function(Site));
      Found.empty() && Method && Method->isInstance() &&
      !isa<CXXConstructorDecl, CXXDestructorDecl>(Method))
    llvm::copy_if(Method->getParent()->fields(), std::back_inserter(Found),
                  isStream);
  return Found;
}

bool usesDefaultStream(const AlgorithmCall &Site) {
  if (Site.IsStd || Site.side() != Side::Device)
    return false;
  if (Site.Policy) {
    const ValueDecl *Plain = variableOf(Site.Policy);
    return Plain && isInThrust(Plain);
  }
  // A copy to or from the host takes no policy.
  return llvm::none_of(llvm::seq(Site.Arguments.size()), [&](size_t Index) {
    return Site.isIterator(Index) &&
           sideOfIterator(Site.Arguments[Index]->getType()) == Side::Host;
  });
}

/// Whether a policy is one of Thrust's that can be bound with `.on(stream)`.
/// `thrust::device` can too, but only while the device system is CUDA.
bool takesStream(Unit &TU, const Expr *Policy) {
  const ValueDecl *Variable = variableOf(Policy);
  return Variable && !(isInThrust(Variable) && nameOf(Variable) == "device") &&
         !membersNamed(Variable->getType(), &TU.AST.Idents.get("on")).empty();
}

Claim fixFor(Unit &TU, const AlgorithmCall &Site,
             ArrayRef<const ValueDecl *> Streams) {
  Editor Edits(TU, "run it on the stream");
  if (Streams.size() > 1)
    Edits.decline(Streams[1]->getLocation(), "this stream is at hand too");
  const std::string On =
      ".on(" + Edits.name(Streams.front(), Site.Node->getBeginLoc()) + ")";
  const std::string Policy = "thrust::cuda::par" + On;
  if (!Site.Policy)
    Edits.insertBefore(Site.Arguments.front()->getSourceRange(), Policy + ", ");
  else if (takesStream(TU, Site.Policy))
    Edits.insertAfter(Site.Policy->getSourceRange(), On);
  else
    Edits.replace(Site.Policy->getSourceRange(), Policy);
  // Other work may rely on the way that the default stream waits for all.
  return Edits.include(Site.Node->getBeginLoc(), "thrust/execution_policy.h")
      .guess()
      .finish();
}

class DefaultStreamCheck : public Check {
public:
  using Check::Check;

private:
  void inspect(Unit &TU) override {
    SmallVector<const VarDecl *> Variables;
    for (const VarDecl *Each : TU.Code.declared<VarDecl>())
      if (Each->isLocalVarDeclOrParm() && isStream(Each))
        Variables.push_back(Each);
    for (const AlgorithmCall &Site : TU.get<AlgorithmCalls>().All) {
      if (!usesDefaultStream(Site) ||
          !runsOnlyOnHost(TU.Code.function(Site.Node)))
        continue;
      const auto Streams = streamsAt(Site.Node, Variables, TU);
      if (!Streams.empty())
        report(Site.Node, formatv("{0} runs on the default stream although {1} "
                                  "is at hand, so it is not queued with that "
                                  "stream's work",
                                  Site.name(), quote(Streams.front())))
            .note(Streams.front()->getLocation(), "the stream is declared here")
            .fix(fixFor(TU, Site, Streams));
    }
  }
};

} // namespace

extern const Rule DefaultStream{
    "cudapolicy-default-stream", Enabled::OptIn, Fixes::Unsafe,
    "An algorithm runs on the default stream although a stream is at hand.",
    make<DefaultStreamCheck>};

} // namespace clang::cudatidy
