// Turns plain values into bytes and back, for workers, summaries and the cache.
//
// JSON would not do, since source text need not be UTF-8. Only the build that
// wrote the bytes ever reads them. A struct takes part by listing its members
// with CUDA_TIDY_FIELDS.

#pragma once

#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/DataExtractor.h"
#include "llvm/Support/LEB128.h"
#include <variant>

// A structured binding stops compiling when its struct gains a member.
#define CUDA_TIDY_FIELDS(Struct, ...)                                          \
  inline auto fieldsOf(Struct &Archived) {                                     \
    auto &[__VA_ARGS__] = Archived;                                            \
    return std::tie(__VA_ARGS__);                                              \
  }

namespace clang::cudatidy {

template <typename Type>
concept Number = std::is_integral_v<Type> || std::is_enum_v<Type>;
template <typename Type>
concept Growable = requires(Type &Items) { Items.emplace_back(); };
template <typename Type>
concept HasFields = requires(Type &Value) { fieldsOf(Value); };

/// Self may add types of its own.
template <typename Self> class BasicPacker {
public:
  std::string Bytes;

  void operator()(const Number auto &Value) {
    llvm::raw_string_ostream Out(Bytes);
    llvm::encodeSLEB128(static_cast<int64_t>(Value), Out);
  }
  void operator()(const std::string &Text) {
    (*this)(Text.size());
    Bytes += Text;
  }
  void operator()(const Growable auto &Items) {
    (*this)(Items.size());
    for (const auto &Each : Items)
      put(Each);
  }
  template <typename Item, size_t Count>
  void operator()(const std::array<Item, Count> &Items) {
    for (const Item &Each : Items)
      put(Each);
  }
  template <typename Item> void operator()(const std::optional<Item> &Maybe) {
    (*this)(Maybe.has_value());
    if (Maybe)
      put(*Maybe);
  }
  template <typename... Item>
  void operator()(const std::variant<Item...> &Choice) {
    (*this)(Choice.index());
    std::visit([&](const auto &Chosen) { put(Chosen); }, Choice);
  }
  /// What several values share is written once, and then only its number.
  template <typename Item>
  void operator()(const std::shared_ptr<const Item> &Shared) {
    const auto [Entry, IsNew] =
        Numbers.try_emplace(Shared.get(), Numbers.size());
    (*this)(Entry->second);
    if (IsNew)
      put(*Shared);
  }
  template <HasFields Struct> void operator()(const Struct &Value) {
    std::apply([&](const auto &...Fields) { put(Fields...); },
               fieldsOf(const_cast<Struct &>(Value)));
  }

  void put(const auto &...Values) { (static_cast<Self &>(*this)(Values), ...); }

private:
  friend Self;
  BasicPacker() = default;

  llvm::DenseMap<const void *, size_t> Numbers;
};

template <typename Self> class BasicUnpacker {
public:
  bool isSound() { return static_cast<bool>(At); }
  bool finish() { return !llvm::errorToBool(At.takeError()) && Data.eof(At); }
  /// Takes the bytes to be damaged, by reading past their end.
  void reject() { Data.skip(At, Data.size() + 1); }
  uint64_t count() { return Data.getSLEB128(At); }

  template <Number Type> void operator()(Type &Value) {
    Value = static_cast<Type>(Data.getSLEB128(At));
  }
  void operator()(std::string &Text) { Text = Data.getBytes(At, count()); }
  void operator()(Growable auto &Items) {
    Items.clear();
    for (uint64_t Left = count(); Left > 0 && At; --Left)
      take(Items.emplace_back());
  }
  template <typename Item, size_t Count>
  void operator()(std::array<Item, Count> &Items) {
    for (Item &Each : Items)
      take(Each);
  }
  template <typename Item> void operator()(std::optional<Item> &Maybe) {
    if (count())
      take(Maybe.emplace());
  }
  template <typename... Item> void operator()(std::variant<Item...> &Choice) {
    uint64_t Left = count();
    ((Left-- == 0 ? take(Choice.template emplace<Item>()) : void()), ...);
  }
  template <typename Item>
  void operator()(std::shared_ptr<const Item> &Shared) {
    if (const uint64_t Known = count(); Known < Read.size()) {
      Shared = std::static_pointer_cast<const Item>(Read[Known]);
      return;
    }
    const auto Fresh = std::make_shared<Item>();
    Read.push_back(Shared = Fresh);
    take(*Fresh);
  }
  template <HasFields Struct> void operator()(Struct &Value) {
    std::apply([&](auto &...Fields) { take(Fields...); }, fieldsOf(Value));
  }

  void take(auto &...Values) { (static_cast<Self &>(*this)(Values), ...); }

private:
  friend Self;
  explicit BasicUnpacker(llvm::StringRef Bytes) : Data(Bytes, true, 0) {}

  llvm::DataExtractor Data;
  llvm::DataExtractor::Cursor At{0};
  std::vector<std::shared_ptr<const void>> Read;
};

class Packer : public BasicPacker<Packer> {
public:
  Packer() = default;
};

class Unpacker : public BasicUnpacker<Unpacker> {
public:
  explicit Unpacker(llvm::StringRef Bytes) : BasicUnpacker(Bytes) {}
};

std::string pack(const auto &...Values) {
  Packer Out;
  Out.put(Values...);
  return std::move(Out.Bytes);
}

template <typename Type> std::optional<Type> unpack(llvm::StringRef Bytes) {
  Unpacker In(Bytes);
  Type Value{};
  In(Value);
  return In.finish() ? std::optional(std::move(Value)) : std::nullopt;
}

} // namespace clang::cudatidy
