/* <type_traits>. */
#ifndef PGPU_SUPPLIED_TYPE_TRAITS
#define PGPU_SUPPLIED_TYPE_TRAITS

#include <polygpu/supplied/stddef.cuh>

/* clang-format off */
namespace std {

/* The hiprtc of ROCm 6 has these built in, though not for const and volatile types. */
#if defined(__clang__) && defined(__HIP__) && HIP_VERSION_MAJOR < 7
#define PGPU_STD_IS(trait, _T)
#else
template <class _T, _T _Value> struct integral_constant {
    static constexpr _T value = _Value;
    typedef _T value_type;
    typedef integral_constant type;
    __device__ constexpr operator _T() const { return _Value; }
    __device__ constexpr _T operator()() const { return _Value; }
};
template <bool _Value> using bool_constant = integral_constant<bool, _Value>;
typedef bool_constant<true> true_type;
typedef bool_constant<false> false_type;
template <bool, class = void> struct enable_if {};
template <class _T> struct enable_if<true, _T> { typedef _T type; };
template <class, class> struct is_same : false_type {};
template <class _T> struct is_same<_T, _T> : true_type {};
template <class> struct is_integral : false_type {};
template <class> struct is_floating_point : false_type {};
template <class _T> struct is_arithmetic
    : bool_constant<is_integral<_T>::value || is_floating_point<_T>::value> {};
template <class _T, bool = is_arithmetic<_T>::value> struct is_signed : false_type {};
template <class _T> struct is_signed<_T, true> : bool_constant<(_T(-1) <= _T(0))> {};
template <class> struct is_scalar;
template <class, class> struct is_convertible;
#define PGPU_STD_IS(trait, _T) template <> struct trait<_T> : true_type {};
#define PGPU_STD_OWN_TRAITS
#endif

PGPU_STD_IS(is_integral, bool) PGPU_STD_IS(is_integral, char) PGPU_STD_IS(is_integral, wchar_t)
#define PGPU_STD_BOTH_SIGNS(_T)                                                                    \
    PGPU_STD_IS(is_integral, signed _T) PGPU_STD_IS(is_integral, unsigned _T)                      \
    template <> struct __signs<signed _T> { typedef signed _T __with; typedef unsigned _T __without; }; \
    template <> struct __signs<unsigned _T> : __signs<signed _T> {};
template <class _T> struct __signs : __signs<__underlying_type(_T)> {};
PGPU_STD_BOTH_SIGNS(char) PGPU_STD_BOTH_SIGNS(short) PGPU_STD_BOTH_SIGNS(int)
PGPU_STD_BOTH_SIGNS(long) PGPU_STD_BOTH_SIGNS(long long)
template <> struct __signs<char> : __signs<signed char> {};
#define PGPU_STD_NEW_INTEGER(_T)                                                                   \
    template <> struct is_integral<_T> : true_type {};                                             \
    template <> struct is_arithmetic<_T> : true_type {};
PGPU_STD_NEW_INTEGER(char16_t) PGPU_STD_NEW_INTEGER(char32_t)
#if defined(__SIZEOF_INT128__) || defined(__CUDACC_RTC_INT128__)
PGPU_STD_NEW_INTEGER(__int128) PGPU_STD_NEW_INTEGER(unsigned __int128)
#endif
PGPU_STD_IS(is_floating_point, float) PGPU_STD_IS(is_floating_point, double)
PGPU_STD_IS(is_floating_point, long double)

#define PGPU_STD_IGNORE_CV(trait)                                                                  \
    template <class _T> struct trait<const _T> : trait<_T> {};                                     \
    template <class _T> struct trait<volatile _T> : trait<_T> {};                                  \
    template <class _T> struct trait<const volatile _T> : trait<_T> {};
PGPU_STD_IGNORE_CV(is_integral) PGPU_STD_IGNORE_CV(is_floating_point) PGPU_STD_IGNORE_CV(is_arithmetic)

template <class...> using void_t = void;
template <bool _If, class _T = void> using enable_if_t = typename enable_if<_If, _T>::type;
template <bool, class _T, class> struct conditional { typedef _T type; };
template <class _T, class _U> struct conditional<false, _T, _U> { typedef _U type; };
template <bool _If, class _T, class _U> using conditional_t = typename conditional<_If, _T, _U>::type;
template <class _T> __device__ _T &&__declval(int);
template <class _T> __device__ _T __declval(long);
template <class _T> __device__ decltype(__declval<_T>(0)) declval() noexcept;

/* Traits that give a type. PGPU_STD_CASE then gives another for the types of one pattern. */
#define PGPU_STD_TYPE(trait, ...)                                                                  \
    template <class _T> struct trait { typedef __VA_ARGS__ type; };                                \
    template <class _T> using trait##_t = typename trait<_T>::type;
#define PGPU_STD_CASE(trait, pattern) template <class _T> struct trait<pattern> { typedef _T type; };
PGPU_STD_TYPE(type_identity, _T)
PGPU_STD_TYPE(remove_const, _T) PGPU_STD_CASE(remove_const, const _T)
PGPU_STD_TYPE(remove_volatile, _T) PGPU_STD_CASE(remove_volatile, volatile _T)
PGPU_STD_TYPE(remove_cv, remove_const_t<remove_volatile_t<_T>>)
PGPU_STD_TYPE(remove_reference, _T)
PGPU_STD_CASE(remove_reference, _T &) PGPU_STD_CASE(remove_reference, _T &&)
PGPU_STD_TYPE(remove_cvref, remove_cv_t<remove_reference_t<_T>>)
PGPU_STD_TYPE(remove_pointer, _T) PGPU_STD_CASE(remove_pointer, _T *)
PGPU_STD_CASE(remove_pointer, _T *const) PGPU_STD_CASE(remove_pointer, _T *volatile)
PGPU_STD_CASE(remove_pointer, _T *const volatile)
PGPU_STD_TYPE(remove_extent, _T) PGPU_STD_CASE(remove_extent, _T[])
template <class _T, size_t _Count> struct remove_extent<_T[_Count]> { typedef _T type; };
PGPU_STD_TYPE(add_const, const _T) PGPU_STD_TYPE(add_volatile, volatile _T)
PGPU_STD_TYPE(add_cv, const volatile _T) PGPU_STD_TYPE(add_pointer, remove_reference_t<_T> *)
template <class _T, class = void> struct __references { typedef _T __left, __right; };
template <class _T> struct __references<_T, void_t<_T &>> { typedef _T &__left, &&__right; };
PGPU_STD_TYPE(add_lvalue_reference, typename __references<_T>::__left)
PGPU_STD_TYPE(add_rvalue_reference, typename __references<_T>::__right)
PGPU_STD_TYPE(underlying_type, __underlying_type(_T))

/* Traits that give a truth value. */
#define PGPU_STD_VALUE(trait) template <class _T> constexpr bool trait##_v = trait<_T>::value;
#define PGPU_STD_TEST(trait, ...)                                                                  \
    template <class _T> struct trait : bool_constant<(__VA_ARGS__)> {};                            \
    PGPU_STD_VALUE(trait)
template <class _T, class _U> constexpr bool is_same_v = is_same<_T, _U>::value;
PGPU_STD_VALUE(is_integral) PGPU_STD_VALUE(is_floating_point) PGPU_STD_VALUE(is_arithmetic)
PGPU_STD_VALUE(is_signed)
PGPU_STD_TEST(is_unsigned, is_integral_v<_T> && !is_signed_v<_T>)
PGPU_STD_TEST(is_void, is_same_v<remove_cv_t<_T>, void>)
PGPU_STD_TEST(is_null_pointer, is_same_v<remove_cv_t<_T>, nullptr_t>)
PGPU_STD_TEST(is_fundamental, is_arithmetic_v<_T> || is_void_v<_T> || is_null_pointer_v<_T>)
PGPU_STD_TEST(is_const, !is_same_v<_T, remove_const_t<_T>>)
PGPU_STD_TEST(is_volatile, !is_same_v<_T, remove_volatile_t<_T>>)
PGPU_STD_TEST(is_pointer, !is_same_v<_T, remove_pointer_t<_T>>)
PGPU_STD_TEST(is_array, !is_same_v<_T, remove_extent_t<_T>>)
PGPU_STD_TEST(is_reference, !is_same_v<_T, remove_reference_t<_T>>)
PGPU_STD_TEST(is_lvalue_reference, is_reference_v<_T> && is_same_v<_T, add_lvalue_reference_t<_T>>)
PGPU_STD_TEST(is_rvalue_reference, is_reference_v<_T> && !is_lvalue_reference_v<_T>)
PGPU_STD_TEST(is_function, !is_const_v<const _T> && !is_reference_v<_T>)
PGPU_STD_TEST(is_enum, __is_enum(_T)) PGPU_STD_TEST(is_class, __is_class(_T))
PGPU_STD_TEST(is_union, __is_union(_T)) PGPU_STD_TEST(is_empty, __is_empty(_T))
PGPU_STD_TEST(is_pod, __is_pod(_T)) PGPU_STD_TEST(is_trivial, __is_trivial(_T))
PGPU_STD_TEST(is_standard_layout, __is_standard_layout(_T))
PGPU_STD_TEST(is_trivially_copyable, __is_trivially_copyable(_T))
PGPU_STD_TEST(is_polymorphic, __is_polymorphic(_T)) PGPU_STD_TEST(is_abstract, __is_abstract(_T))
PGPU_STD_TEST(is_default_constructible, __is_constructible(_T))
PGPU_STD_TEST(is_copy_constructible, __is_constructible(_T, add_lvalue_reference_t<const _T>))
PGPU_STD_TEST(is_move_constructible, __is_constructible(_T, add_rvalue_reference_t<_T>))
PGPU_STD_TEST(negation, !_T::value)

#ifdef PGPU_STD_OWN_TRAITS
template <class _T> struct is_scalar : bool_constant<is_arithmetic_v<_T> || is_enum_v<_T> ||
                                                     is_pointer_v<_T> || is_null_pointer_v<_T>> {};
template <class _To> __device__ void __take(_To);
template <class _From, class _To, class = void> struct __converts
    : bool_constant<is_void_v<_From> && is_void_v<_To>> {};
template <class _From, class _To>
struct __converts<_From, _To, decltype(__take<_To>(declval<_From>()))> : true_type {};
template <class _From, class _To> struct is_convertible : __converts<_From, _To> {};
#endif
PGPU_STD_VALUE(is_scalar)
template <class _From, class _To> constexpr bool is_convertible_v = is_convertible<_From, _To>::value;
template <class _T, class _U> struct is_base_of : bool_constant<__is_base_of(_T, _U)> {};
template <class _T, class _U> constexpr bool is_base_of_v = is_base_of<_T, _U>::value;
template <class _T, class... _A> struct is_constructible : bool_constant<__is_constructible(_T, _A...)> {};
template <class _T, class... _A> constexpr bool is_constructible_v = is_constructible<_T, _A...>::value;

#define PGPU_STD_FOLD(trait, empty)                                                                \
    template <class...> struct trait : bool_constant<empty> {};                                    \
    template <class _T, class... _Rest> struct trait<_T, _Rest...>                                 \
        : conditional_t<sizeof...(_Rest) != 0 && bool(_T::value) == empty, trait<_Rest...>, _T> {}; \
    template <class... _T> constexpr bool trait##_v = trait<_T...>::value;
PGPU_STD_FOLD(conjunction, true) PGPU_STD_FOLD(disjunction, false)

template <class _T> struct alignment_of : integral_constant<size_t, alignof(_T)> {};
template <class _T> constexpr size_t alignment_of_v = alignof(_T);
template <class> struct rank : integral_constant<size_t, 0> {};
template <class _T> struct rank<_T[]> : integral_constant<size_t, 1 + rank<_T>::value> {};
template <class _T, size_t _Count> struct rank<_T[_Count]> : rank<_T[]> {};
template <class _T> constexpr size_t rank_v = rank<_T>::value;
template <class, unsigned = 0> struct extent : integral_constant<size_t, 0> {};
template <class _T, size_t _Count, unsigned _Axis> struct extent<_T[_Count], _Axis>
    : integral_constant<size_t, _Axis ? extent<_T, _Axis - 1>::value : _Count> {};
template <class _T, unsigned _Axis> struct extent<_T[], _Axis>
    : integral_constant<size_t, _Axis ? extent<_T, _Axis - 1>::value : 0> {};
template <class _T, unsigned _Axis = 0> constexpr size_t extent_v = extent<_T, _Axis>::value;

template <class _T, class _U, class _V = conditional_t<is_const_v<_T>, const _U, _U>>
using __cv_like = conditional_t<is_volatile_v<_T>, volatile _V, _V>;
PGPU_STD_TYPE(make_signed, __cv_like<_T, typename __signs<remove_cv_t<_T>>::__with>)
PGPU_STD_TYPE(make_unsigned, __cv_like<_T, typename __signs<remove_cv_t<_T>>::__without>)
PGPU_STD_TYPE(decay, conditional_t<is_array_v<remove_reference_t<_T>> || is_function_v<remove_reference_t<_T>>,
                                   add_pointer_t<remove_extent_t<remove_reference_t<_T>>>,
                                   remove_cvref_t<_T>>)
template <class...> struct common_type {};
template <class... _T> using common_type_t = typename common_type<_T...>::type;
template <class _T> struct common_type<_T> : decay<_T> {};
template <class _T, class _U, class... _Rest> struct common_type<_T, _U, _Rest...>
    : common_type<decltype(true ? declval<_T>() : declval<_U>()), _Rest...> {};
template <class _F, class... _A> struct invoke_result {
    typedef decltype(declval<_F>()(declval<_A>()...)) type;
};
template <class _F, class... _A> using invoke_result_t = typename invoke_result<_F, _A...>::type;

}
/* clang-format on */

#endif
