// Turns plain values into bytes and back, for workers and the cache.
//
// JSON would not do, since source text need not be UTF-8. Only the build that
// wrote the bytes ever reads them. A struct takes part by listing its members
// with CUDA_TIDY_FIELDS.

#pragma once

#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/DataExtractor.h"
#include "llvm/Support/LEB128.h"

// A structured binding stops compiling when its struct gains a member.
#define CUDA_TIDY_FIELDS(Struct, ...)                                          \
  inline auto fieldsOf(Struct &Value) {                                        \
    auto &[__VA_ARGS__] = Value;                                               \
    return std::tie(__VA_ARGS__);                                              \
  }

namespace clang::cudatidy {

template <typename Type>
concept Number = std::is_integral_v<Type> || std::is_enum_v<Type>;

class Packer {
public:
  std::string Bytes;

  void operator()(const Number auto &Value) {
    llvm::raw_string_ostream Out(Bytes);
    llvm::encodeULEB128(static_cast<uint64_t>(Value), Out);
  }
  void operator()(const std::string &Text) {
    (*this)(Text.size());
    Bytes += Text;
  }
  template <typename Item> void operator()(const std::vector<Item> &Items) {
    (*this)(Items.size());
    for (const Item &Each : Items)
      (*this)(Each);
  }
  template <typename Item> void operator()(const std::optional<Item> &Maybe) {
    (*this)(Maybe.has_value());
    if (Maybe)
      (*this)(*Maybe);
  }
  /// What several values share is written once, and then only its number.
  template <typename Item>
  void operator()(const std::shared_ptr<const Item> &Shared) {
    const auto [Entry, IsNew] =
        Numbers.try_emplace(Shared.get(), Numbers.size());
    (*this)(Entry->second);
    if (IsNew)
      (*this)(*Shared);
  }
  template <typename Struct>
    requires requires(Struct &Value) { fieldsOf(Value); }
  void operator()(const Struct &Value) {
    std::apply([&](const auto &...Fields) { ((*this)(Fields), ...); },
               fieldsOf(const_cast<Struct &>(Value)));
  }

private:
  llvm::DenseMap<const void *, size_t> Numbers;
};

class Unpacker {
public:
  explicit Unpacker(llvm::StringRef Bytes) : Data(Bytes, true, 0) {}

  bool finish() { return !llvm::errorToBool(At.takeError()) && Data.eof(At); }

  template <Number Type> void operator()(Type &Value) {
    Value = static_cast<Type>(Data.getULEB128(At));
  }
  void operator()(std::string &Text) {
    Text = Data.getBytes(At, Data.getULEB128(At));
  }
  template <typename Item> void operator()(std::vector<Item> &Items) {
    for (uint64_t Left = Data.getULEB128(At); Left > 0 && At; --Left)
      (*this)(Items.emplace_back());
  }
  template <typename Item> void operator()(std::optional<Item> &Maybe) {
    if (Data.getULEB128(At))
      (*this)(Maybe.emplace());
  }
  template <typename Item>
  void operator()(std::shared_ptr<const Item> &Shared) {
    if (const uint64_t Known = Data.getULEB128(At); Known < Read.size()) {
      Shared = std::static_pointer_cast<const Item>(Read[Known]);
      return;
    }
    const auto Fresh = std::make_shared<Item>();
    Read.push_back(Shared = Fresh);
    (*this)(*Fresh);
  }
  template <typename Struct>
    requires requires(Struct &Value) { fieldsOf(Value); }
  void operator()(Struct &Value) {
    std::apply([&](auto &...Fields) { ((*this)(Fields), ...); },
               fieldsOf(Value));
  }

private:
  llvm::DataExtractor Data;
  llvm::DataExtractor::Cursor At{0};
  std::vector<std::shared_ptr<const void>> Read;
};

std::string pack(const auto &...Values) {
  Packer Out;
  (Out(Values), ...);
  return std::move(Out.Bytes);
}

template <typename Type> std::optional<Type> unpack(llvm::StringRef Bytes) {
  Unpacker In(Bytes);
  Type Value{};
  In(Value);
  return In.finish() ? std::optional(std::move(Value)) : std::nullopt;
}

} // namespace clang::cudatidy
