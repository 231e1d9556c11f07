#include "checks/rewrite/containers/Parts.h"
#include "checks/cuda/calls/Algorithms.h"
#include "checks/cuda/values/Positions.h"
#include "checks/rewrite/TypeNames.h"
#include "clang/AST/TypeOrdering.h"
#include "clang/Basic/CharInfo.h"

namespace clang::cudatidy {

using enum Part::Need;

std::string Part::when(Need Wanted) const {
  return Scope + spell(Members) + ':' +
         std::to_string(static_cast<int>(Wanted));
}

/// The element type of a vector that holds no containers, or a null type.
static QualType plainElement(QualType Type) {
  const std::optional<Container> Vector = containerOf(Type);
  return Vector && Vector->IsVector && !containerBehind(Vector->Element) &&
                 containerMembers(Vector->Element).empty()
             ? Vector->Element
             : QualType();
}

/// What an array or a vector is a sequence of, or a null type.
static QualType itemOf(QualType Type) {
  Type = Type.getNonReferenceType();
  if (const ArrayType *Array = Type->getAsArrayTypeUnsafe())
    return Array->getElementType();
  if (const auto *Fixed = stdInstance(Type, "array"))
    return typeArgument(Fixed, 0);
  const std::optional<Container> Vector = containerOf(Type);
  return Vector && Vector->IsVector ? Vector->Element : QualType();
}

static void classify(Part &Target) {
  using enum Part::Shape;
  const QualType Type = Target.Type.getNonReferenceType();
  const std::pair<Part::Shape, QualType> Readings[] = {
      {Vector, Type}, {Rows, itemOf(Type)}, {Pointer, Type->getPointeeType()}};
  for (const auto &[Form, Candidate] : Readings)
    if (const QualType Element = plainElement(Candidate); !Element.isNull()) {
      Target.Form = Form;
      Target.Element = Element;
      return;
    }
  if (!containerBehind(Type) && containerMembers(Type, true).empty() &&
      !Type->isArrayType())
    Target.Form = Value;
}

/// The class of an object. For `Grid<T>` inside a template it is Grid's own
/// definition, provided that this calls its parameters by the same names.
static const CXXRecordDecl *classOf(QualType Object) {
  const auto *Written = Object->getAsNonAliasTemplateSpecializationType();
  if (!Written || !Object->isDependentType())
    return Object->getAsCXXRecordDecl();
  const auto *Template = dyn_cast_or_null<ClassTemplateDecl>(
      Written->getTemplateName().getAsTemplateDecl());
  if (!Template ||
      !llvm::equal(
          Written->template_arguments(),
          Template->getTemplateParameters()->asArray(),
          [](const TemplateArgument &Argument, const NamedDecl *Parameter) {
            return Argument.getKind() == TemplateArgument::Type &&
                   Argument.getAsType().getAsString() == nameOf(Parameter);
          }))
    return nullptr;
  return Template->getTemplatedDecl()->getDefinition();
}

static void collectParts(QualType Type, const MemberPath &Path,
                         SmallVectorImpl<Part> &Found) {
  const QualType Object = Path.empty() && Type->isPointerType()
                              ? Type->getPointeeType()
                              : Type.getNonReferenceType();
  const CXXRecordDecl *Record = classOf(Object);
  if (!Record || Record->isUnion() || containerBehind(Object) ||
      (!Path.empty() && Type->isReferenceType()) ||
      containerMembers(Record->getASTContext().getCanonicalTagType(Record),
                       true)
          .empty()) {
    classify(Found.emplace_back(Part{Path, Type}));
    return;
  }
  auto AddFields = [&](const CXXRecordDecl *Class) {
    for (const FieldDecl *Field : Class->fields()) {
      MemberPath Longer = Path;
      Longer.push_back(Field);
      collectParts(Field->getType(), Longer, Found);
    }
    return true;
  };
  Record->forallBases(AddFields);
  AddFields(Record->getDefinition());
}

SmallVector<Part, 1> partsOf(Editor &Edits, QualType Type, StringRef Name,
                             const Decl *Scope, SourceLocation Site,
                             bool KeepName) {
  SmallVector<Part, 1> Found;
  collectParts(Type, {}, Found);
  for (Part &Each : Found) {
    if (Name.empty() && Each.Members.empty())
      continue;
    // A name that is kept may differ between the declarations of a function.
    if (!KeepName)
      Each.Scope = Name.str() + '.';
    std::string Base = Name.str();
    for (const FieldDecl *Member : Each.Members)
      Base = Edits.freshName(Base, nameOf(Member).trim('_'), Scope, Site);
    Each.Name = KeepName || !Each.Members.empty()
                    ? Base
                    : Edits.freshName(Base,
                                      Each.Form == Part::Shape::Value ? "value"
                                                                      : "data",
                                      Scope, Site);
    Each.SizeName = Edits.freshName(Base, "size", Scope, Site);
    Each.RowSizesName = Edits.freshName(Base, "sizes", Scope, Site);
    Each.RowCountName = Edits.freshName(Base, "count", Scope, Site);
  }
  return Found;
}

static std::string declare(StringRef Type, StringRef Name) {
  return (Type + (Name.empty() || Type.ends_with("*") ? "" : " ") + Name).str();
}

Pieces declarationsOf(Editor &Edits, const Part &Target, SourceLocation Near) {
  using enum Part::Shape;
  if (Target.Form == Unsupported)
    return {};
  if (Target.Form == Value)
    return {{Target.when(Any),
             declare(Edits.TU.spell(Target.Type.getNonReferenceType()),
                     Target.Name)}};
  const std::string Element = Edits.type(Target.Element, Near);
  const std::string Mutable = declare(Element, "*");
  const std::string Constant = StringRef(Element).ends_with("*")
                                   ? Element + "const *"
                                   : "const " + Mutable;
  return {
      {Target.when(Read), declare(Constant, Target.Name)},
      {Target.when(Write), declare(Mutable, Target.Name)},
      {Target.when(Size), declare("size_t", Target.SizeName)},
      {Target.when(ReadRows), declare(Constant + "const *", Target.Name)},
      {Target.when(WriteRows), declare(Mutable + "const *", Target.Name)},
      {Target.when(RowSizes), declare("const size_t *", Target.RowSizesName)},
      {Target.when(RowCount), declare("size_t", Target.RowCountName)}};
}

Source Source::member(const MemberPath &Members, StringRef Access) const {
  Source Inner = *this;
  for (const FieldDecl *Member : Members) {
    const bool IsConst =
        Inner.Type.isConstQualified() && !Member->getType()->isReferenceType();
    Inner.Text += (std::exchange(Access, ".") + nameOf(Member)).str();
    Inner.Type = Member->getType().getNonReferenceType();
    if (IsConst)
      Inner.Type.addConst();
  }
  return Inner;
}

namespace {
/// The calls of algorithms, by the types of their arguments.
class AlgorithmsTaking {
public:
  explicit AlgorithmsTaking(Unit &TU) {
    for (const AlgorithmCall &Site : TU.get<AlgorithmCalls>().All)
      for (const Expr *Argument : Site.Arguments)
        ByType[Argument->getType()->getCanonicalTypeUnqualified()].push_back(
            &Site);
  }

  ArrayRef<const AlgorithmCall *> of(QualType Type) {
    return ByType[Type->getCanonicalTypeUnqualified()];
  }

private:
  llvm::DenseMap<QualType, SmallVector<const AlgorithmCall *, 1>> ByType;
};
} // namespace

void guessIfAliased(Editor &Edits, const ValueDecl *Vector, const Expr *Site) {
  Unit &TU = Edits.TU;
  auto IsInVector = [&](const Expr *Iterator) {
    const Position At = positionOf(Iterator, TU);
    return Vector && At.InContainer && variableOf(At.Base) == Vector;
  };
  if (const std::optional<Launch> Start = launchOf(Site, TU)) {
    if (llvm::count_if(Start->Arguments, [&](const Expr *Each) {
          return IsInVector(withoutCasts(Each)) ||
                 (Vector && variableOf(Each) == Vector);
        }) > 1)
      Edits.guess();
    return;
  }
  for (const AlgorithmCall *User :
       TU.get<AlgorithmsTaking>().of(Site->getType()))
    for (const auto &[Index, Argument] : llvm::enumerate(User->Arguments))
      if (User->writes(Index) && IsInVector(Argument))
        Edits.guess();
}

Source sourceOf(Editor &Edits, const Expr *Value, const Expr *Site) {
  Value = asWritten(Value);
  if (const auto *Move = dyn_cast<CallExpr>(Value);
      Move && Move->isCallToStdMove())
    Value = asWritten(Move->getArg(0));
  if (!Value->isLValue() && !Value->getType()->isPointerType())
    Edits.decline(Value->getBeginLoc(),
                  "this temporary would be gone before its elements are used");
  guessIfAliased(Edits, variableOf(Value), Site);
  return {Edits.operand(Value), Value->getType(), Site};
}

std::string rawPointerTo(StringRef Object, const Container &Vector,
                         StringRef Access) {
  const bool IsFancy =
      Vector.IsThrust && Vector.Elements != Container::Memory::Host;
  return formatv(IsFancy ? "thrust::raw_pointer_cast({0}{1}data())"
                         : "{0}{1}data()",
                 Object, Access);
}

/// A name for a temporary that holds something of From's.
static std::string localName(Editor &Edits, const Source &From,
                             StringRef Word) {
  StringRef Last =
      StringRef(From.Text).take_until([](char Each) { return Each == '['; });
  Last = Last.rtrim("()");
  Last = Last.substr(Last.find_last_of(".>:(*") + 1);
  return Edits.freshName(Last, Word, Edits.TU.Code.owner(From.Site),
                         From.Site->getBeginLoc());
}

/// A type for a temporary, spelled so that it suits every template instance.
static std::string localType(Editor &Edits, const Source &From,
                             QualType Element, StringRef Vector) {
  const FunctionDecl *Function = Edits.TU.Code.function(From.Site);
  if (!Function || !Function->isTemplateInstantiation())
    return Edits.type(Element, From.Site->getBeginLoc());
  Edits.include(From.Site->getBeginLoc(), "type_traits");
  return formatv("typename std::decay<decltype({0})>::type::value_type",
                 Vector);
}

/// The lines that bring the device's results back, in a Loop if one is given.
static Pieces copyBack(Editor &Edits, const Source &From,
                       const std::string &When, const std::string &Loop,
                       const std::string &OnDevice, const std::string &Start) {
  const SourceLocation Near = From.Site->getBeginLoc();
  if (!From.CanCopyBack) {
    Edits.decline(Near,
                  "there is no sure place to copy the results back to '" +
                      From.Text + "'",
                  When);
    return {};
  }
  Edits.include(Near, "thrust/copy.h", When);
  const std::string Copy =
      formatv("thrust::copy({0}.begin(), {0}.end(), {1});", OnDevice, Start);
  if (Loop.empty())
    return {{When, Copy}};
  return {{When, Loop}, {When, Edits.indentStep(From.Site) + Copy}};
}

std::string stageOnDevice(Editor &Edits, const Part &Target,
                          const Source &From) {
  const SourceLocation Near = From.Site->getBeginLoc();
  std::string Element;
  std::string Start = From.Text;
  const char *Contents = "std::begin({0}), std::end({0})";
  if (containerOf(From.Type)) {
    Element = localType(Edits, From, plainElement(From.Type), From.Text);
    Start += ".begin()";
    Contents = "{0}.begin(), {0}.end()";
  } else {
    const ArrayType *Array = Edits.TU.AST.getAsArrayType(From.Type);
    Element = typeNameIn(
        Edits,
        (Array ? Array->getElementType() : From.Type).getUnqualifiedType(),
        Edits.TU.Code.function(From.Site),
        Edits.TU.Raw.in(From.Site->getSourceRange()));
    if (!Array) {
      Start = "&" + Start;
      Contents = "1, {0}";
    }
  }
  std::string Copy = localName(Edits, From, "device");
  Edits
      .surround(From.Site,
                {{Target.when(Flat),
                  formatv("thrust::device_vector<{0}> {1}({2});", Element, Copy,
                          formatv(Contents, From.Text))}},
                copyBack(Edits, From, Target.when(Write), "", Copy, Start),
                Target.when(Flat))
      .include(Near, "thrust/device_vector.h", Target.when(Flat))
      .guess(Target.when(Flat));
  return Copy;
}

static std::string deviceData(StringRef Vector) {
  return formatv("thrust::raw_pointer_cast({0}.data())", Vector);
}

static Pieces flatValues(Editor &Edits, const Part &Target,
                         const Source &From) {
  const Container Vector = *containerOf(From.Type);
  if (From.Type.isConstQualified())
    Edits.decline(From.Site->getBeginLoc(),
                  "'" + From.Text + "' is const, but device code may write it",
                  Target.when(Write));
  // `p->size()` reads better than `(*p).size()`.
  StringRef Object = From.Text;
  const bool IsPointee =
      Object.starts_with("(*") && Object.ends_with(")") &&
      isValidAsciiIdentifier(Object.drop_front(2).drop_back());
  if (IsPointee)
    Object = Object.drop_front(2).drop_back();
  const StringRef Access = IsPointee ? "->" : ".";
  const std::string Pointer =
      Vector.Elements == Container::Memory::Host
          ? deviceData(stageOnDevice(Edits, Target, From))
          : rawPointerTo(Object, Vector, Access);
  return {{Target.when(Read), Pointer},
          {Target.when(Write), Pointer},
          {Target.when(Size), (Object + Access + "size()").str()}};
}

static Pieces tableValues(Editor &Edits, const Part &Target,
                          const Source &From) {
  const SourceLocation Near = From.Site->getBeginLoc();
  const std::string Wanted = Target.when(Table);
  const Container Row = *containerOf(itemOf(From.Type));
  const std::optional<Container> Outer = containerOf(From.Type);
  if (Outer && Outer->reachableFromDevice())
    Edits.decline(
        Near, "'" + From.Text + "' must become a host container first", Wanted);
  if (From.Type.isConstQualified())
    Edits.decline(Near,
                  "'" + From.Text + "' is const, but device code may write it",
                  Target.when(WriteRows));

  const std::string Element =
      localType(Edits, From, Row.Element, From.Text + "[0]");
  const std::string Pointers = localName(Edits, From, "pointers");
  const std::string Lengths = localName(Edits, From, "lengths");
  const std::string DevicePointers = localName(Edits, From, "table");
  const std::string DeviceLengths = localName(Edits, From, "sizes");
  const std::string Item = Edits.freshName(
      "row", "", Edits.TU.Code.owner(From.Site), SourceLocation());
  const std::string Step = Edits.indentStep(From.Site);
  const bool IsCounted = !From.Length.empty() && Row.reachableFromDevice();
  std::string Rows = From.Text;
  Pieces Lines;
  Pieces After;
  if (!Row.reachableFromDevice()) {
    Rows = localName(Edits, From, "device");
    Lines.push_back(
        {Wanted,
         formatv(
             "std::vector<thrust::device_vector<{0}>> {1}({2});", Element, Rows,
             From.Length.empty()
                 ? formatv("std::begin({0}), std::end({0})", From.Text).str()
                 : formatv("{0}, {0} + {1}", From.Text, From.Length).str())});
    After = copyBack(
        Edits, From, Target.when(WriteRows),
        formatv("for (size_t {0} = 0; {0} < {1}.size(); ++{0})", Item, Rows),
        formatv("{0}[{1}]", Rows, Item),
        formatv("{0}[{1}].begin()", From.Text, Item));
    Edits.guess(Target.when(WriteRows));
  }
  const std::string Loop =
      IsCounted ? formatv("for (auto *{0} = {1}; {0} != {1} + {2}; ++{0})",
                          Item, Rows, From.Length)
                      .str()
                : formatv("for (auto &{0} : {1})", Item, Rows).str();
  const std::string Member = Item + (IsCounted ? "->" : ".");
  const std::string Data = "thrust::raw_pointer_cast(" + Member + "data())";
  auto Gather = [&](StringRef Type, StringRef OnHost, StringRef OnDevice,
                    StringRef Value) -> std::string {
    return formatv("std::vector<{0}> {1};\n{2}\n{3}{1}.push_back({4});\n"
                   "thrust::device_vector<{0}> {5} = {1};",
                   Type, OnHost, Loop, Step, Value, OnDevice);
  };
  Lines.push_back(
      {Target.when(ReadRows),
       Gather("const " + Element + " *", Pointers, DevicePointers, Data)});
  Lines.push_back({Target.when(WriteRows),
                   Gather(Element + " *", Pointers, DevicePointers, Data)});
  Lines.push_back(
      {Target.when(RowSizes),
       Gather("size_t", Lengths, DeviceLengths, Member + "size()")});
  Edits.surround(From.Site, Lines, After, Wanted)
      .include(Near, "thrust/device_vector.h", Wanted)
      .include(Near, "vector", Wanted);
  return {{Target.when(ReadRows), deviceData(DevicePointers)},
          {Target.when(WriteRows), deviceData(DevicePointers)},
          {Target.when(RowSizes), deviceData(DeviceLengths)},
          {Target.when(RowCount), DevicePointers + ".size()"}};
}

Pieces valuesOf(Editor &Edits, const Part &Target, const Source &From) {
  const SourceLocation Near = From.Site->getBeginLoc();
  if (!Target.Members.empty() &&
      Target.Members.back()->getAccess() != AS_public)
    Edits.decline(Near, quote(Target.Members.back()) + " is not public",
                  Target.when(Any));
  if (Target.Form == Part::Shape::Value)
    return {{Target.when(Any), From.Text}};

  const bool IsFlat = !plainElement(From.Type).isNull();
  const bool IsTable = !plainElement(itemOf(From.Type)).isNull();
  const std::string Mismatch =
      "'" + From.Text +
      "' does not have the shape that the device code expects";
  if (Target.Form == Part::Shape::Unsupported || (!IsFlat && !IsTable)) {
    Edits.decline(Near, Mismatch, Target.when(Any));
    return {};
  }
  Edits.decline(Near, Mismatch, Target.when(IsFlat ? Table : Flat));
  return IsFlat ? flatValues(Edits, Target, From)
                : tableValues(Edits, Target, From);
}

} // namespace clang::cudatidy
