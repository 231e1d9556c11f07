#include "checks/core/Check.h"
#include "checks/cuda/calls/Calls.h"
#include "checks/cuda/types/Handles.h"
#include "checks/rewrite/TypeNames.h"
#include "clang/AST/Attr.h"

namespace clang::cudatidy {
namespace {

/// The letter that converts the argument at Index, or 0 if that is not known.
char conversionOf(const Call &Site, size_t Index, const Unit &TU) {
  const auto *Format = llvm::find_if(Site.Arguments, [&](const Expr *Each) {
    const auto *Text = dyn_cast<StringLiteral>(definingValue(Each, TU));
    return Text && Text->isOrdinary() && Text->getString().contains('%');
  });
  if (Format == Site.Arguments.end())
    return 0;
  StringRef Rest = cast<StringLiteral>(definingValue(*Format, TU))->getString();
  size_t Consumed = Format - Site.Arguments.begin();
  while (Rest.contains('%')) {
    Rest = Rest.split('%').second;
    const size_t End = Rest.find_first_not_of("-+ #'0123456789.*hlLjzt");
    if (End == StringRef::npos)
      break;
    Consumed += Rest.take_front(End).count('*') + (Rest[End] != '%');
    if (Consumed == Index && Rest[End] != '%')
      return Rest[End];
    Rest = Rest.drop_front(End + 1);
  }
  return 0;
}

/// The parameter pack that an argument passes on, if it does.
const ParmVarDecl *forwardedPack(const Expr *Value) {
  if (const auto Site = callOf(Value);
      Site && nameOf(Site->Callee) == "forward" && Site->argument(0))
    Value = Site->argument(0);
  const auto *Parameter = dyn_cast_or_null<ParmVarDecl>(variableOf(Value));
  const auto *Function =
      Parameter ? dyn_cast<FunctionDecl>(Parameter->getDeclContext()) : nullptr;
  if (Function && llvm::any_of(patternOf(Function)->parameters(),
                               [&](const ParmVarDecl *Each) {
                                 return Each->isParameterPack() &&
                                        nameOf(Each) == nameOf(Parameter);
                               }))
    return Parameter;
  return nullptr;
}

/// Whether a function is the C library's scanf or its kin, or declared like it.
bool storesByFormat(const FunctionDecl *Callee) {
  return llvm::any_of(Callee->getMostRecentDecl()->specific_attrs<FormatAttr>(),
                      [](const FormatAttr *Format) {
                        return Format->getType()->isStr("scanf");
                      }) ||
         (Callee->isExternC() &&
          llvm::is_contained(
              {"scanf", "fscanf", "sscanf", "wscanf", "fwscanf", "swscanf"},
              nameOf(Callee)));
}

class ProxyInVarargsCheck : public Check {
public:
  using Check::Check;

private:
  void inspect(Unit &TU) override {
    for (const Call &Site : TU.get<Calls>().All) {
      // `f(...)` and the like only take part in overload resolution.
      if (!Site.Callee->isVariadic() || Site.Callee->getNumParams() == 0 ||
          Site.Callee->isTemplated())
        continue;
      for (size_t Index = Site.Callee->getNumParams();
           Index < Site.Arguments.size(); ++Index)
        inspectArgument(TU, Site, Index, Site);
    }
  }

  /// Sink is the call with the ellipsis, which Site is or leads to.
  void inspectArgument(Unit &TU, const Call &Site, size_t Index,
                       const Call &Sink) {
    const Expr *Value = asWritten(Site.Arguments[Index]);
    // Clang puts a trap before an argument that it cannot pass.
    if (const auto *Trap = dyn_cast<BinaryOperator>(Value);
        Trap && Trap->isCommaOp() &&
        Trap->getOperatorLoc() == Trap->getBeginLoc())
      Value = asWritten(Trap->getRHS());
    const QualType Element = proxiedElement(Value->getType());
    const std::optional<Handle> Pointer = handleOf(Value->getType());
    if (Element.isNull() && (!Pointer || Pointer->isRaw()))
      return;

    if (const ParmVarDecl *Pack = forwardedPack(Value)) {
      const auto *Wrapper = cast<FunctionDecl>(Pack->getDeclContext());
      for (const Call *Outer : TU.get<Calls>().to(Wrapper))
        if (Outer->Node->getBeginLoc() != Site.Node->getBeginLoc() &&
            Pack->getFunctionScopeIndex() < Outer->Arguments.size())
          inspectArgument(TU, *Outer, Pack->getFunctionScopeIndex(), Sink);
      return;
    }

    const std::string Message =
        Pointer
            ? formatv("{0} is {1}, an object that {2} cannot take through "
                      "'...': it gets neither a plain pointer nor a value",
                      TU.quote(Value), Pointer->description(),
                      quote(Sink.Callee))
                  .str()
            : formatv("{0} is a thrust::device_reference, which '...' does "
                      "not convert, so {1} gets an address in place of the "
                      "'{2}' value",
                      TU.quote(Value), quote(Sink.Callee), TU.spell(Element))
                  .str();
    Report &Found = report(Value, Message)
                        .explains(Sink.Node->getSourceRange())
                        .fix(fix(TU, Value, conversionOf(Site, Index, TU),
                                 storesByFormat(Sink.Callee)));
    if (Site.Node != Sink.Node)
      Found.note(Sink.Node->getBeginLoc(), "it is passed on here");
  }

  static Claim fix(Unit &TU, const Expr *Value, char Conversion, bool Stores) {
    const SourceLocation Loc = Value->getBeginLoc();
    const std::optional<Handle> Pointer = handleOf(Value->getType());
    const QualType Element = Pointer ? Pointer->Element.getUnqualifiedType()
                                     : proxiedElement(Value->getType());
    const bool WantsAddress = Pointer && (Conversion == 'p' || !Conversion);
    Editor Edits(TU, WantsAddress ? "pass the raw pointer" : "pass the value");
    if (Stores || Conversion == 's' || Conversion == 'n')
      return Edits
          .decline(Loc, "the host cannot reach this memory; use a host copy")
          .finish();
    if (Pointer && Conversion != 'p')
      Edits.guess();
    if (!WantsAddress && !Element->isScalarType())
      Edits.decline(Loc, "the element is not a number; pass its members");

    const bool Dereferences =
        Pointer && (!WantsAddress || Pointer->Is == Handle::Form::Iterator);
    const bool Groups = Dereferences && !isPostfixOperand(Value);
    std::string Before =
        WantsAddress
            ? "thrust::raw_pointer_cast("
            : "static_cast<" + typeNameIn(Edits, Element, Value) + ">(";
    if (Dereferences)
      Before += WantsAddress ? "&*" : "*";
    return Edits
        .wrap(Value->getSourceRange(), Before + (Groups ? "(" : ""),
              Groups ? "))" : ")")
        .finish();
  }
};

} // namespace

extern const Rule ProxyInVarargs{
    "thrust-proxy-in-varargs", Enabled::ByDefault, Fixes::Safe,
    "A device_reference or device_ptr is passed to printf or its kin.",
    make<ProxyInVarargsCheck>};

} // namespace clang::cudatidy
