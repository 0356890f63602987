/* <cuda_runtime.h> and its like. Run-time compilers have the device side built in; HIP lacks CUDA's
 * names. */
#ifndef PGPU_SUPPLIED_CUDA_RUNTIME
#define PGPU_SUPPLIED_CUDA_RUNTIME

#ifdef __HIP__
/* Headers test this to tell a GPU's compiler from the host's. */
#ifndef __CUDACC__
#define __CUDACC__ 1
#endif
#define __grid_constant__
#define cudaBoundaryModeZero hipBoundaryModeZero
#define cudaBoundaryModeClamp hipBoundaryModeClamp
#define cudaBoundaryModeTrap hipBoundaryModeTrap
typedef hipTextureObject_t cudaTextureObject_t, CUtexObject;
typedef struct __hip_surface *cudaSurfaceObject_t;
#ifndef PGPU_SIMULATOR
#define umin(a, b) min((unsigned)(a), (unsigned)(b))
#define umax(a, b) max((unsigned)(a), (unsigned)(b))
#endif

#else
typedef unsigned long long CUtexObject, CUsurfObject, cudaSurfaceObject_t;
#ifndef CUDART_VERSION
#define CUDART_VERSION (__CUDACC_VER_MAJOR__ * 1000 + __CUDACC_VER_MINOR__ * 10)
#endif
#ifndef CUDA_VERSION
#define CUDA_VERSION CUDART_VERSION
#endif
#endif

#endif
