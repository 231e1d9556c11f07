#include "checks/cuda/Algorithms.h"
#include "checks/cuda/Types.h"

namespace clang::cudatidy {

static constexpr unsigned Apart = Algorithm::NeverInPlace;
static constexpr unsigned Crosses = Algorithm::CrossesSystems;
static constexpr unsigned Finds = Algorithm::ReturnsInput;
static constexpr unsigned Writes = Algorithm::ReturnsOutput;

static constexpr Algorithm Table[] = {
    {"accumulate", "bev"},
    {"adjacent_difference", "beo", Writes},
    {"adjacent_find", "be", Finds},
    {"all_of", "be"},
    {"any_of", "be"},
    {"binary_search", "bebep be"},
    {"copy", "beo", Crosses | Writes},
    {"copy_if", "beip bep", Apart | Writes},
    {"copy_n", "bno", Crosses | Writes},
    {"count", "be"},
    {"count_if", "be"},
    {"equal", "bebe bei"},
    {"equal_range", "be"},
    {"exclusive_scan", "beov", Writes},
    {"exclusive_scan_by_key", "beiov", Writes},
    {"fill", "Be"},
    {"fill_n", "Bn", Finds},
    {"find", "be", Finds},
    {"find_if", "be", Finds},
    {"find_if_not", "be", Finds},
    {"for_each", "Be"},
    {"for_each_n", "Bn", Finds},
    {"gather", "belo", Apart | Writes},
    {"gather_if", "beilp", Apart | Writes},
    {"generate", "Be"},
    {"generate_n", "Bn", Finds},
    {"inclusive_scan", "beo", Writes},
    {"inclusive_scan_by_key", "beio", Writes},
    {"inner_product", "beiv"},
    {"iota", "Be"},
    {"is_partitioned", "be"},
    {"is_sorted", "be"},
    {"is_sorted_until", "be", Finds},
    {"lower_bound", "bebep be", Finds},
    {"make_heap", "Be"},
    {"max_element", "be", Finds},
    {"merge", "bebeo", Apart | Writes | Algorithm::JoinsRanges},
    {"merge_by_key", "bebellpp", Apart},
    {"min_element", "be", Finds},
    {"minmax_element", "be"},
    {"mismatch", "bebe bei"},
    {"none_of", "be"},
    {"nth_element", "B_e"},
    {"partial_sort", "B_e"},
    {"partial_sum", "beo", Writes},
    {"partition", "Bei Be", Finds},
    {"partition_copy", "beipp bepp", Apart},
    {"partition_point", "be", Finds},
    {"reduce", "bev"},
    {"reduce_by_key", "beipp", Apart},
    {"remove", "Be", Finds},
    {"remove_copy", "bep", Apart | Writes},
    {"remove_copy_if", "beip bep", Apart | Writes},
    {"remove_if", "Bei Be", Finds},
    {"replace", "Be"},
    {"replace_copy", "beo", Writes},
    {"replace_copy_if", "beio beo", Writes},
    {"replace_if", "Bei Be"},
    {"reverse", "Be"},
    {"reverse_copy", "beo", Apart | Writes},
    {"rotate", "B_e", Finds},
    {"scatter", "beip", Apart},
    {"scatter_if", "beiip", Apart},
    {"search", "bebe", Finds},
    {"sequence", "Be"},
    {"set_difference", "bebep", Apart | Writes},
    {"set_difference_by_key", "bebellpp", Apart},
    {"set_intersection", "bebep", Apart | Writes},
    {"set_intersection_by_key", "bebelpp", Apart},
    {"set_symmetric_difference", "bebep", Apart | Writes},
    {"set_symmetric_difference_by_key", "bebellpp", Apart},
    {"set_union", "bebep", Apart | Writes},
    {"set_union_by_key", "bebellpp", Apart},
    {"shuffle", "Be"},
    {"shuffle_copy", "beo", Apart},
    {"sort", "Be"},
    {"sort_by_key", "BeI", Apart},
    {"stable_partition", "Bei Be", Finds},
    {"stable_partition_copy", "beipp bepp", Apart},
    {"stable_sort", "Be"},
    {"stable_sort_by_key", "BeI", Apart},
    {"swap_ranges", "BeI"},
    {"tabulate", "Be"},
    {"transform", "beio beo", Writes},
    {"transform_exclusive_scan", "beo_v", Writes},
    {"transform_if", "beiip beip bep", Writes},
    {"transform_inclusive_scan", "beo", Writes},
    {"transform_reduce", "be_v"},
    {"uninitialized_copy", "beo", Crosses | Writes},
    {"uninitialized_copy_n", "bno", Crosses | Writes},
    {"uninitialized_fill", "Be"},
    {"uninitialized_fill_n", "Bn", Finds},
    {"unique", "Be", Finds},
    {"unique_by_key", "BeI", Apart},
    {"unique_by_key_copy", "beipp", Apart},
    {"unique_copy", "bep", Apart | Writes},
    {"unique_count", "be"},
    {"upper_bound", "bebep be", Finds},
};

static bool isIteratorLetter(char Letter) {
  return !StringRef("nv_").contains(Letter);
}

static bool isIteratorType(QualType Type) {
  Type = Type.getNonReferenceType();
  const CXXRecordDecl *Record = Type->getAsCXXRecordDecl();
  if (!Record)
    return Type->isArrayType() || Type->isObjectPointerType() ||
           Type->isDependentType();
  if (!Record->hasDefinition())
    return false;
  auto Dereferences = [](const CXXRecordDecl *Class) {
    return !Class
                ->lookup(
                    Class->getASTContext().DeclarationNames.getCXXOperatorName(
                        OO_Star))
                .empty();
  };
  return Dereferences(Record) ||
         !Record->forallBases(std::not_fn(Dereferences));
}

static bool isPolicyType(QualType Type) {
  const CXXRecordDecl *Record =
      Type.getNonReferenceType()->getAsCXXRecordDecl();
  auto IsRoot = [](const CXXRecordDecl *Class) {
    return nameOf(Class) == "execution_policy_base" && isInThrust(Class);
  };
  return Record && Record->hasDefinition() &&
         (IsRoot(Record) || !Record->forallBases(std::not_fn(IsRoot)));
}

static Side sideOfPolicy(QualType Type) {
  const CXXRecordDecl *Record =
      Type.getNonReferenceType()->getAsCXXRecordDecl();
  if (isOfCudaSystem(Type))
    return Side::Device;
  if (const auto *Base = thrustInstance(Type, "execution_policy_base"))
    return sideOfPolicy(typeArgument(Base, 0));
  // The user's own policy may override an algorithm with anything.
  const bool IsPlain = isInThrust(Record) &&
                       llvm::is_contained({"par_t", "seq_t"}, nameOf(Record));
  return IsPlain ? Side::Host : Side::Unknown;
}

Side sideOfIterator(QualType Type) {
  Type = Type.getNonReferenceType();
  if (isOfCudaSystem(Type))
    return Side::Device;
  if (const auto *Wrapped = thrustInstance(Type, "normal_iterator"))
    return sideOfIterator(typeArgument(Wrapped, 0));
  for (const StringRef Adaptor :
       {"transform_iterator", "reverse_iterator", "permutation_iterator"})
    if (const auto *Wrapped = thrustInstance(Type, Adaptor))
      return sideOfIterator(
          typeArgument(Wrapped, Adaptor == "transform_iterator" ? 1 : 0));
  if (const auto *Wrapped = stdInstance(Type, "reverse_iterator"))
    return sideOfIterator(typeArgument(Wrapped, 0));
  return Type->isPointerType() || Type->isArrayType() ||
                 isInStd(Type->getAsCXXRecordDecl())
             ? Side::Host
             : Side::Unknown;
}

/// Whether an iterator computes its values, and so suits any system.
static bool fitsAnySystem(QualType Type) {
  if (const auto *Adaptor = thrustInstance(Type, "transform_iterator"))
    return fitsAnySystem(typeArgument(Adaptor, 1));
  if (const auto *Counting = thrustInstance(Type, "counting_iterator"))
    return nameOf(typeArgument(Counting, 1)->getAsCXXRecordDecl()) ==
           "use_default";
  if (const auto *Constant = thrustInstance(Type, "constant_iterator"))
    return nameOf(typeArgument(Constant, 2)->getAsCXXRecordDecl()) ==
           "use_default";
  return false;
}

/// Thrust's device may also be OpenMP or TBB, which run on the host.
static bool deviceSystemIsCuda(const FunctionDecl *Algorithm) {
  return llvm::any_of(
      Algorithm->getDeclContext()->lookup(
          &Algorithm->getASTContext().Idents.get("device_system_tag")),
      [](const NamedDecl *Each) {
        const auto *Alias = dyn_cast<TypedefNameDecl>(Each);
        return Alias && isOfCudaSystem(Alias->getUnderlyingType());
      });
}

bool AlgorithmCall::isIterator(size_t Index) const {
  return isIteratorLetter(static_cast<char>(operand(Index)));
}

Side AlgorithmCall::side() const {
  if (IsStd)
    return Side::Host;
  if (Policy)
    return sideOfPolicy(asWritten(Policy)->getType());
  bool AllHost = true;
  bool AllFitAny = true;
  for (const auto &[Index, Argument] : llvm::enumerate(Arguments)) {
    if (!isIterator(Index))
      continue;
    const Side Place = sideOfIterator(Argument->getType());
    if (Place == Side::Device)
      return Side::Device;
    AllHost &= Place == Side::Host;
    AllFitAny &= fitsAnySystem(Argument->getType());
  }
  if (AllFitAny && deviceSystemIsCuda(Callee))
    return Side::Device;
  return AllHost ? Side::Host : Side::Unknown;
}

bool AlgorithmCall::returnsEarly() const {
  const CXXRecordDecl *Class =
      Policy ? asWritten(Policy)->getType()->getAsCXXRecordDecl() : nullptr;
  return isInThrust(Class) &&
         llvm::is_contained({"par_nosync_t", "execute_on_stream_nosync"},
                            nameOf(Class));
}

std::string AlgorithmCall::name() const {
  return ((IsStd ? "std::" : "thrust::") + Row->Name).str();
}

std::optional<AlgorithmCall> algorithmCallOf(const Call &Site) {
  const StringRef Name = nameOf(Site.Callee);
  const Algorithm *Row = llvm::partition_point(
      Table, [&](const Algorithm &Each) { return Each.Name < Name; });
  if (Row == std::end(Table) || Row->Name != Name || Site.Arguments.empty() ||
      isa<CXXMethodDecl>(Site.Callee) ||
      !(isInThrust(Site.Callee) || isInStd(Site.Callee)))
    return std::nullopt;

  AlgorithmCall Read{Site, Row, isInStd(Site.Callee)};
  if (isPolicyType(Read.Arguments.front()->getType())) {
    Read.Policy = Read.Arguments.front();
    Read.Arguments.erase(Read.Arguments.begin());
  }
  for (const StringRef Form : llvm::split(Row->Forms, ' ')) {
    Read.Form = Form;
    if (llvm::all_of(llvm::seq(Form.size()), [&](size_t Index) {
          return !Read.isIterator(Index) ||
                 (Index < Read.Arguments.size() &&
                  isIteratorType(Read.Arguments[Index]->getType()));
        }))
      return Read;
  }
  return std::nullopt;
}

AlgorithmCalls::AlgorithmCalls(Unit &TU) {
  for (const Call &Site : TU.get<Calls>().All)
    if (std::optional<AlgorithmCall> Read = algorithmCallOf(Site))
      All.push_back(std::move(*Read));
}

std::optional<const Expr *> streamOfPolicy(const Expr *Policy, const Unit &TU) {
  const Expr *Made = definingValue(Policy, TU);
  if (const std::optional<Call> On = callOf(Made);
      On && isInThrust(On->Callee) && nameOf(On->Callee) == "on")
    return On->argument(0);
  if (isInThrust(variableOf(withoutCasts(Policy))) ||
      isInThrust(variableOf(Made)))
    return nullptr;
  return std::nullopt;
}

} // namespace clang::cudatidy
