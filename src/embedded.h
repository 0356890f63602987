/* Device-side files that the build embeds as strings, each named after its file. */
#ifndef EMBEDDED_H
#define EMBEDDED_H

extern const char embedded_generic_h[];
extern const char embedded_portable_h[];
extern const char embedded_portable_texture_h[];
extern const char embedded_probe_cuh[];
extern const char embedded_warm_pgpu[];

#endif
