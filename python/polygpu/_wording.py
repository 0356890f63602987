"""The library's messages, with its advice in the words of this package."""

import re

REPLACEMENTS = {
    r"\bpgpu_bundle_load\b": "Bundle.load",
    r"\bset PGPU_COMPILE_HOST_CODE\b": "give host_code=True",
    r", or PGPU_NO_TOLERANCE\b": "",
    r"named in `kernels`": 'named, as in name="k<float, 4>", or in a program\'s `kernels`',
    r"is [iuf]\d+, but its parameter is [iuf]\d+( `\w+`)?$": (
        r"\g<0>; a NumPy scalar keeps its type, so pass it through float() or int()"
    ),
    r"needs a type of its own, since its parameter's is not known": (
        r"\g<0>; give a NumPy scalar or bytes, or on a mock call define_kernel before compiling"
    ),
    r"it holds \w+, but the values are \w+": r"\g<0>; give a NumPy array of the constant's type",
}


def reword(message: str) -> str:
    for pattern, replacement in REPLACEMENTS.items():
        message = re.sub(pattern, replacement, message)
    return message
