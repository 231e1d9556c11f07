// nvcc's tests for extended lambdas. C++ cannot ask where a lambda runs, so
// each of them is true of every lambda.

#pragma once

namespace __cuda_tidy {
template <class _Type> constexpr bool __is_lambda() {
  return __builtin_strncmp(__builtin_strchr(__PRETTY_FUNCTION__, '='),
                           "= (lambda", 9) == 0;
}
} // namespace __cuda_tidy

#define __nv_is_extended_device_lambda_closure_type(...)                       \
  (::__cuda_tidy::__is_lambda<__VA_ARGS__>())
#define __nv_is_extended_host_device_lambda_closure_type                       \
  __nv_is_extended_device_lambda_closure_type
#define __nv_is_extended_device_lambda_with_preserved_return_type              \
  __nv_is_extended_device_lambda_closure_type
