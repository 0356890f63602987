/* The exception that every failed call throws. */
#ifndef POLYGPU_CPP_ERROR_HPP
#define POLYGPU_CPP_ERROR_HPP

#include <polygpu/polygpu.h>

#include <stdexcept>
#include <string>

namespace pgpu
{

/* A failed call. what() gives the cause, with the offending value and the limit. */
struct error : std::runtime_error {
    explicit error(const pgpu_error &record)
        : runtime_error(record.message), status(record.status), native_code(record.native_code),
          call(record.call), log(record.log)
    {
    }
    // NOLINTBEGIN(misc-non-private-member-variables-in-classes): a record, like pgpu_error
    pgpu_status status;  /* the kind of failure */
    int32_t native_code; /* what the driver call returned, or 0 */
    std::string call;    /* the driver call that failed, or "" */
    std::string log;     /* the compiler's whole output after a failed compile, or "" */
    // NOLINTEND(misc-non-private-member-variables-in-classes)
};

/* Throws this thread's latest error, unless a C function has returned PGPU_OK. */
inline void check(pgpu_status status)
{
    if (status == PGPU_OK)
        return;
    if (status == pgpu_last_error()->status)
        throw error(*pgpu_last_error());
    throw error({status, 0, pgpu_status_name(status), "", ""});
}

namespace detail
{

/* Throws PGPU_BAD_ARGUMENT for a mistake that the C API would not see. */
[[noreturn]] inline void refuse(const std::string &message)
{
    throw error({PGPU_BAD_ARGUMENT, 0, message.c_str(), "", ""});
}

} // namespace detail

} // namespace pgpu

#endif
