// Keeps the parser busy for as long as -fconstexpr-steps allows.
constexpr bool spin(bool again) {
  while (again) {
  }
  return true;
}
static_assert(spin(true));
