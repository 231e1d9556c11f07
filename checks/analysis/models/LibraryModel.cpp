// Library functions other than the runtime's, the vectors' and the algorithms.
// Their bodies are never read, so that findings do not depend on parsing them.

#include "checks/analysis/memory/interpreter/Interpreter.h"
#include "llvm/Support/SaveAndRestore.h"

namespace clang::cudatidy {

static bool isProxy(QualType Type) {
  return thrustInstance(Type, "device_reference") ||
         thrustInstance(Type, "reference");
}

/// An argument without the casts to the base classes that an operator takes.
static const Expr *wholeObject(const Expr *Argument) {
  const auto *Cast = dyn_cast<ImplicitCastExpr>(Argument->IgnoreParens());
  return Cast && Cast->isGLValue() ? wholeObject(Cast->getSubExpr()) : Argument;
}

void Interpreter::takeOwnership(QualType Handle, const Expr *Node,
                                const Value &Pointer, bool HasDeleter) {
  const auto *Unique = stdInstance(Handle, "unique_ptr");
  if (!Pointer.Target || isInThrust(Handle->getAsCXXRecordDecl()) ||
      stdInstance(Handle, "span") || stdInstance(Handle, "__normal_iterator"))
    return;
  Pointer.Target->HasEscaped = true;
  const auto *Owner = Unique ? Unique : stdInstance(Handle, "shared_ptr");
  if (Owner && !Device &&
      (Unique
           ? stdInstance(typeArgument(Unique, 1), "default_delete") != nullptr
           : !HasDeleter))
    Out.Facts.Releases.push_back(
        {eventAt(Node, Pointer), Heap.readingOf(Pointer),
         typeArgument(Owner, 0)->isArrayType() ? Family::NewArray
                                               : Family::New});
}

void Interpreter::runDeleter(const Value &Place, QualType Handle,
                             const Stmt *At) {
  const QualType Deleter = typeArgument(stdInstance(Handle, "unique_ptr"), 1);
  const Value Pointer = Heap.read(Place);
  if (const FunctionDecl *Body = Deleter.isNull() || !Pointer.Target
                                     ? nullptr
                                     : callOperatorOf(Deleter))
    follow(Body, At, {}, Pointer);
}

Value Interpreter::makeHandle(const CXXConstructExpr *Made) {
  if (Made->getNumArgs() == 0)
    return Value::number(0);
  const Expr *Source = wholeObject(Made->getArg(0));
  const QualType Type = Source->getType();
  for (const Expr *Other : llvm::drop_begin(Made->arguments()))
    giveAway(Other->getType()->isRecordType() ? eval(Other) : Value());
  if (const auto Kind = containerOf(Type); Kind && Kind->IsVector)
    return storageOf(eval(Source), *Kind, Source);
  const Value Pointer = valueOf(Source);
  if (Source->isXValue() && stdInstance(Type, "unique_ptr"))
    Heap.write(LoadedFrom, Value::number(0));
  if (Type->isPointerType())
    takeOwnership(Made->getType(), Made, Pointer, Made->getNumArgs() > 1);
  return pointeeOf(Type).isNull() && !Pointer.isNull() ? Value() : Pointer;
}

/// A member of a handle, or an operator whose first operand is one.
std::optional<Value> Interpreter::callHandle(const Call &Site,
                                             const Value &Object) {
  const OverloadedOperatorKind Operator = Site.Callee->getOverloadedOperator();
  ArrayRef<const Expr *> Rest = Site.Arguments;
  if (!Site.Object && (Operator == OO_None || Rest.empty()))
    return std::nullopt;
  const Expr *Own =
      wholeObject(Site.Object ? Site.Object : Rest.consume_front());
  const QualType Type = Own->getType();
  if (!isHandle(Type))
    return std::nullopt;
  const Value Place = Site.Object ? Object : eval(Own);
  const Value Pointer = Own->isGLValue() ? load(Place, Type, Own) : Place;
  const Expr *Operand = Rest.empty() ? nullptr : wholeObject(Rest.front());
  const Value Other = Operand ? valueOf(Operand) : Value::number(0);
  const StringRef Name = nameOf(Site.Callee);

  if (isProxy(Type) && Operator != OO_Amp) {
    const bool Writes = !isa<CXXConversionDecl>(Site.Callee);
    const auto Bytes = sizeOf(pointeeOf(Type), TU.AST);
    Now.Running.waitForAll();
    noteAccess(Own, Pointer, Access::By::Transfer, Bytes, Operator != OO_Equal,
               Writes);
    if (Operand && isProxy(Operand->getType()))
      noteAccess(Operand, Other, Access::By::Transfer, Bytes, true, false);
    else if (Operand)
      putElement(Pointer, pointeeOf(Type), asWritten(Operand),
                 Operand->getType()->isPointerType() ? Value() : Other, false);
    if (Operand && Operand->getType()->isPointerType())
      Heap.write(Pointer, Other);
    return Site.Node->isGLValue() ? Place : resultOf(Site.Node);
  }
  switch (Operator) {
  case OO_Star:
  case OO_Arrow:
  case OO_Amp:
  case OO_Subscript:
    return advance(Pointer, Type, Other);
  case OO_Plus:
  case OO_Minus:
    return arithmetic(Operator == OO_Plus ? BO_Add : BO_Sub, Pointer, Other,
                      Type, Site.Node->getType());
  case OO_PlusPlus:
  case OO_MinusMinus:
  case OO_PlusEqual:
  case OO_MinusEqual:
    Heap.write(Place,
               arithmetic(Operator == OO_PlusPlus || Operator == OO_PlusEqual
                              ? BO_Add
                              : BO_Sub,
                          Pointer,
                          Operator == OO_PlusPlus || Operator == OO_MinusMinus
                              ? Value::number(1)
                              : Other,
                          Type, Type));
    return Site.Node->isGLValue() ? Place : Pointer;
  default:
    break;
  }
  if (Operator == OO_Equal || Name == "reset" || Name == "release") {
    if (Operand && Operand->getType()->isPointerType())
      takeOwnership(Type, Site.Node, Other, Rest.size() > 1);
    if (Operand && Operand->isGLValue() &&
        stdInstance(Operand->getType(), "unique_ptr"))
      Heap.write(LoadedFrom, Value::number(0));
    store(Place, Other, Type, Own);
    return Name == "release" ? Pointer : Place;
  }
  if (Name == "swap") {
    Heap.write(LoadedFrom, Pointer);
    Heap.write(Place, Other);
  }
  return llvm::is_contained({"get", "data", "begin", "base"}, Name) &&
                 !Site.Node->isGLValue()
             ? Pointer
             : resultOf(Site.Node);
}

/// The small functions that only pass pointers and references on.
std::optional<Value> Interpreter::callUtility(const Call &Site,
                                              const Value &Object) {
  const StringRef Name = nameOf(Site.Callee);
  const ArrayRef<const Expr *> Arguments = Site.Arguments;
  auto IsAnyOf = [&](std::initializer_list<StringRef> Names, size_t Count) {
    return !Site.Object && Arguments.size() == Count &&
           llvm::is_contained(Names, Name);
  };
  if (IsAnyOf(
          {"move", "forward", "as_const", "addressof", "__builtin_addressof"},
          1))
    return eval(Arguments[0]);
  if (IsAnyOf({"raw_pointer_cast", "device_pointer_cast", "raw_reference_cast"},
              1) ||
      IsAnyOf({"__builtin_expect", "__builtin_assume_aligned"}, 2))
    return valueOf(wholeObject(Arguments[0]));
  if (IsAnyOf({"begin", "cbegin", "end", "cend", "data", "size", "empty"}, 1))
    if (const auto Kind = containerOf(Arguments[0]->getType());
        Kind && Kind->IsVector)
      return callVector({Site.Node, Site.Name, Site.Callee, Arguments[0]},
                        eval(Arguments[0]), *Kind);
  if (IsAnyOf({"begin", "cbegin", "data"}, 1) &&
      Arguments[0]->getType()->isArrayType())
    return eval(Arguments[0]);
  if (IsAnyOf({"swap", "exchange"}, 2) && !isProxy(Arguments[0]->getType())) {
    const QualType Type = Arguments[0]->getType();
    const auto Bytes = sizeOf(Type, TU.AST);
    const Value Left = eval(Arguments[0]);
    const Value Right = eval(Arguments[1]);
    Value Old = isScalar(Type) ? load(Left, Type, Arguments[0])
                               : makeObject(Type, nullptr);
    if (!isScalar(Type)) {
      Heap.copy(Old, Left, Bytes);
      Heap.copy(Left, Right, Bytes);
      Heap.copy(Name == "swap" ? Right : Value(), Old, Bytes);
      return Value();
    }
    const Value New = load(Right, Arguments[1]->getType(), Arguments[1]);
    // Neither pointer is lost while it is on its way.
    const llvm::SaveAndRestore Quiet(ReportsLosses, false);
    store(Left, New, Type, Arguments[0]);
    if (Name == "swap")
      store(Right, Old, Type, Arguments[1]);
    return Old;
  }
  if (IsAnyOf({"make_unique", "make_shared"}, Arguments.size()) &&
      isHandle(Site.Node->getType()) &&
      pointeeOf(Site.Node->getType())->isScalarType()) {
    argumentsOf(Site);
    return Value::at(Heap.create(
        {Memory::Kind::Allocation, Space::Host, Family::None, Site.Node}));
  }

  const QualType Owner = Site.Object ? Site.Object->getType() : QualType();
  const bool IsIndexed =
      Site.Callee->getOverloadedOperator() == OO_Subscript || Name == "at";
  if (const auto *Fixed = stdInstance(Owner, "array");
      Fixed && (IsIndexed || Name == "data" || Name == "begin"))
    return advance(Object.startOfArray(sizeOf(Owner, TU.AST)),
                   TU.AST.getPointerType(typeArgument(Fixed, 0)),
                   IsIndexed ? valueOf(Arguments[0]) : Value::number(0));
  if (stdInstance(Owner, "basic_string") &&
      (Name == "data" || Name == "c_str") && !Out.MayRegister)
    return Value::at(Heap.discover({Memory::Kind::Elements, Space::Host,
                                    Family::None, Site.Object, Object.Names}));
  return std::nullopt;
}

static bool isConstBehind(QualType Type) {
  return Type->isPointerOrReferenceType() &&
         Type->getPointeeType().isConstQualified();
}

/// Whether a standard function reads the characters that it is given.
static bool readsText(const Call &Site, QualType Type) {
  if (!Type->isPointerType() || !Type->getPointeeType()->isCharType())
    return false;
  if (!nameOf(Site.Callee).ends_with("printf"))
    return isInStd(Site.Callee) &&
           (nameOf(Site.Callee) == "write" ||
                    isa<CXXConstructorDecl>(Site.Callee)
                ? nameOf(dyn_cast<CXXRecordDecl>(Site.Callee->getDeclContext()))
                      .starts_with("basic_")
                : Site.Callee->getOverloadedOperator() == OO_LessLess);
  return llvm::any_of(Site.Arguments, [](const Expr *Each) {
    const auto *Format = dyn_cast<StringLiteral>(withoutCasts(Each));
    return Format && Format->isOrdinary() &&
           !Format->getString().contains("%p");
  });
}

Value Interpreter::callOtherLibrary(const Call &Site,
                                    ArrayRef<Value> Arguments) {
  const StringRef Name = nameOf(Site.Callee);
  const bool IsTemplateLibrary =
      !Site.Callee->isExternC() && !Site.Callee->getBuiltinID();
  // An object that is made from an argument may keep it, and use it later.
  const bool MayKeep =
      IsTemplateLibrary &&
      (Site.Object || Site.Node->getType()->isRecordType()) &&
      Site.Callee->getOverloadedOperator() != OO_LessLess &&
      Site.Callee->getOverloadedOperator() != OO_GreaterGreater;
  const bool MayTakeOver = llvm::any_of(
      std::array{"free", "delete", "alloc", "set", "create", "bind", "add",
                 "ipc", "register"},
      [&](StringRef Verb) { return Name.contains_insensitive(Verb); });
  bool MayCallBack =
      Site.Callee->getOverloadedOperator() == OO_Call || Name == "join";
  for (const auto &[Index, Argument, Given] :
       llvm::enumerate(Site.Arguments, Arguments)) {
    const QualType Taken = Index < Site.Callee->getNumParams()
                               ? Site.Callee->getParamDecl(Index)->getType()
                               : Argument->getType();
    const QualType Type = wholeObject(Argument)->getType();
    const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
    const bool IsOwn = Class && TU.isUsers(Class->getLocation());
    const bool IsNumber = Taken->isReferenceType() && Type->isArithmeticType();
    MayCallBack |=
        IsOwn || Type->isFunctionPointerType() || Type->isFunctionType();
    if (!Device && Given.Target && Given.Target->Where == Space::Device &&
        readsText(Site, Type)) {
      noteAccess(Argument, Given, Access::By::Host, std::nullopt, true, false,
                 Site.Node);
    } else if (IsNumber && isConstBehind(Taken)) {
      noteAccess(Argument, Given, Access::By::Host, sizeOf(Type, TU.AST), true,
                 false);
    } else if (isProxy(Type)) {
      noteAccess(Argument, Argument->isGLValue() ? Heap.read(Given) : Given,
                 Access::By::Transfer, sizeOf(pointeeOf(Type), TU.AST), true,
                 false);
    } else if (Device && Type->isPointerType() && Name != "printf") {
      const bool IsAtomic = Name.starts_with("atomic");
      noteAccess(Argument, Given, Access::By::Host, std::nullopt,
                 isConstBehind(Taken) ||
                     (IsAtomic && !Name.starts_with("atomicExch")),
                 IsAtomic);
      Heap.forget(isConstBehind(Taken) ? Value() : Given, std::nullopt);
    } else if (MayKeep || MayTakeOver || IsOwn) {
      giveAway(Given, MayKeep && Given.Target &&
                              Given.Target->Is == Memory::Kind::Object &&
                              !isConstBehind(Taken) && !Argument->isXValue()
                          ? Block::Exposure::Lost
                          : Block::Exposure::Shared);
    } else if (!isConstBehind(Taken) && !Name.ends_with("printf")) {
      overwrite(Given, Given.Names ? sizeOf(Given.Names->getType(), TU.AST)
                                   : std::nullopt);
    }
  }
  if (MayCallBack)
    Now.Shared = {};
  // Any other library may be one of CUDA's, and wait for the device.
  if (MayCallBack || !(isInStd(Site.Callee) || Site.Callee->getBuiltinID() ||
                       isa<CXXConstructExpr>(Site.Node)))
    Now.Running.waitForAll();
  return resultOf(Site.Node);
}

Value Interpreter::callLibrary(const Call &Site, const Value &Object,
                               const Value &Place) {
  const auto *Method = dyn_cast<CXXMethodDecl>(Site.Callee);
  if (Method && Site.Object)
    if (const auto Kind = containerOf(Method->getFunctionObjectParameterType());
        Kind && Kind->IsVector)
      return callVector(Site, Object, *Kind);
  if (std::optional<Value> Result = callHandle(Site, Object))
    return *Result;
  if (std::optional<Value> Result = callUtility(Site, Object))
    return *Result;
  if (Method && Site.Object && !Method->isConst())
    overwrite(Object, sizeOf(Method->getFunctionObjectParameterType(), TU.AST));
  const SmallVector<Value, 4> Arguments = argumentsOf(Site);
  makeAdaptor(Site, Arguments, Place);
  return callOtherLibrary(Site, Arguments);
}

} // namespace clang::cudatidy
