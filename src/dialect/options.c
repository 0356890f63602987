/* The options of the vendors' run-time compilers, as g++ and clang spell them. */
#include <polygpu/base.h>

#include "dialect/dialect.h"
#include "driver/probe_format.h"

/* What follows the first of the prefixes that the option has; or NULL. */
static const char *after_prefix(const char *option, const char *const *prefixes)
{
    while (*prefixes && !string_starts_with(option, *prefixes))
        prefixes++;
    return *prefixes ? option + strlen(*prefixes) : NULL;
}

bool dialect_translate_option(const char *option, struct strings *options)
{
    const char *value;
    if (*option != '-')
        return false;
    if ((value = after_prefix(option, PGPU_LIST("--pre-include=", "-include="))))
        strings_add(options, "-include%s", value);
    else if ((value = after_prefix(option, PGPU_LIST("--include-path=", "-I"))))
        strings_add(options, "-I%s", value);
    else if ((value = after_prefix(option, PGPU_LIST(QUOTED_FOLDER_OPTION))))
        strings_add(options, "-iquote%s", value);
    else if ((value = after_prefix(option, PGPU_LIST("--define-macro=", "-D"))))
        strings_add(options, "-D%s", value);
    else if ((value = after_prefix(option, PGPU_LIST("--undefine-macro=", "-U"))))
        strings_add(options, "-U%s", value);
    else if (after_prefix(option, PGPU_LIST("-w", "--disable-warnings")))
        strings_add(options, "-w");
    else if (after_prefix(option, PGPU_LIST("--std=c++2", "-std=c++2")))
        strings_add(options, "-std=c++20");
    else if (after_prefix(option, PGPU_LIST("--fmad=false", "-fmad=false", "-ffp-contract=off")))
        strings_add(options, "-ffp-contract=off");
    else /* options that only affect GPU code generation are ignored */
        return after_prefix(
            option + (option[1] == '-' ? 2 : 1),
            PGPU_LIST("std=c++1", "gpu-architecture=", "arch=", "offload-arch=", "O", "g", "G", "W",
                      "Xptxas", "ptxas-options", "lineinfo", "device-debug", "use_fast_math",
                      "ffast-math", "fmad=", "ftz=", "prec-",
                      "dopt=", "maxrregcount=", "default-device", "device-as-default", "restrict",
                      "extra-device-vectorization", "munsafe-fp-atomics", "ffp-contract=", "diag-",
                      "generate-line-info", "no-cache", "split-compile", "minimal",
                      "no-source-include", "brief-diagnostics", "expt-", "extended-lambda",
                      "rdc=", "fgpu-rdc", "relocatable-device-code="));
    return !value || *value != '\0';
}
