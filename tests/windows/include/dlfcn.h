/* The tests open only a library that polygpu has loaded, by its path. */
#ifndef TESTS_WINDOWS_DLFCN_H
#define TESTS_WINDOWS_DLFCN_H

__declspec(dllimport) void *LoadLibraryA(const char *path);
__declspec(dllimport) int FreeLibrary(void *library);
__declspec(dllimport) void *GetProcAddress(void *library, const char *name);

#define dlopen(path, flags) LoadLibraryA(path)
#define dlsym GetProcAddress
#define dlclose(library) FreeLibrary(library)

#endif
