/* What a device says of itself. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "mock/cuhip/cuhip.h"

/* Every attribute from 1 on, as recorded with CUDA 13.0. A profile overrides those that it has. */
static const int of_an_h100[] = {
    1024,      1024,       1024,   64,        2147483647, 65535,     65535,  49152, 65536,
    32,        2147483647, 65536,  1980000,   512,        1,         132,    0,     0,
    1,         0,          131072, 131072,    65536,      16384,     16384,  16384, 32768,
    32768,     2048,       512,    1,         1,          0,         0,      0,     2619000,
    5120,      52428800,   2048,   3,         1,          32768,     2048,   1,     32768,
    32768,     8192,       8192,   32768,     0,          32,        32768,  32768, 2046,
    32768,     131072,     65536,  16384,     16384,      16384,     32768,  2048,  32768,
    32768,     2048,       32768,  32768,     2046,       268435456, 131072, 65000, 2097120,
    32768,     32768,      9,      0,         32768,      1,         1,      1,     233472,
    65536,     1,          0,      0,         0,          2,         0,      1,     1,
    1,         0,          0,      0,         1,          1,         232448, 0,     1,
    0,         0,          1,      1,         0,          0,         32,     1,     32768000,
    134217728, 1,          1024,   1,         1,          1,         1,      1,     1,
    100,       9,          1,      1,         1,          1,         1,      1,     4,
    1,         1,          1,      0,         -1,         0,         0,      0,     0,
    0,         0,          0,      590352606, 381751518,  1,         1,      0,     1,
    1,         0,          0};

static bool look_up(const int (*pairs)[2], size_t count, int attribute, int *value)
{
    for (size_t i = 0; i < count; i++) {
        if (pairs[i][0] == attribute) {
            *value = pairs[i][1];
            return true;
        }
    }
    return false;
}

int mock_cuDeviceGetAttribute(void *self, int *value, int attribute, int device)
{
    DEMAND_POINTER(value, CUHIP_INVALID_VALUE);
    const struct profile *profile = &((pgpu_mock *)self)->profile;
    int capability = (int)strtol(profile->architecture + strlen("sm_"), NULL, 10);
    const int attributes[][2] = {
        {CUDA_CAPABILITY_MAJOR, capability / 10},
        {CUDA_CAPABILITY_MINOR, capability % 10},
        {CUDA_MULTIPROCESSORS, profile->compute_units},
        {CUDA_WARP_SIZE, profile->warp_size},
        {CUDA_MAX_THREADS_PER_BLOCK, profile->threads_per_block},
        {CUDA_MAX_THREADS_PER_MULTIPROCESSOR, profile->threads_per_unit},
        {CUDA_MAX_BLOCK_X, profile->max_block[0]},
        {CUDA_MAX_BLOCK_Y, profile->max_block[1]},
        {CUDA_MAX_BLOCK_Z, profile->max_block[2]},
        {CUDA_MAX_GRID_X, profile->max_grid[0]},
        {CUDA_MAX_GRID_Y, profile->max_grid[1]},
        {CUDA_MAX_GRID_Z, profile->max_grid[2]},
        {CUDA_MAX_SHARED_OPT_IN, profile->shared_opt_in_bytes},
        {CUDA_MAX_SHARED, profile->shared_bytes},
        {CUDA_MAX_SHARED_PER_MULTIPROCESSOR, profile->shared_per_unit_bytes},
        {CUDA_CLUSTER_LAUNCH, profile->groups[0] > 0},
        {CUDA_COOPERATIVE_LAUNCH, capability >= 60},
        {CUDA_PCI_BUS, device + 1},
        {CUDA_MAX_CONSTANT, 64 << 10},
        {CUDA_MAX_TEXTURE_1D_X, profile->max_texture_1d},
        {CUDA_MAX_TEXTURE_2D_X, profile->max_texture_2d[0]},
        {CUDA_MAX_TEXTURE_2D_Y, profile->max_texture_2d[1]},
        {CUDA_MAX_TEXTURE_3D_X, profile->max_texture_3d[0]},
        {CUDA_MAX_TEXTURE_3D_Y, profile->max_texture_3d[1]},
        {CUDA_MAX_TEXTURE_3D_Z, profile->max_texture_3d[2]},
        {CUDA_MAX_SURFACE_1D_X, profile->max_surface_1d},
        {CUDA_MAX_SURFACE_2D_X, profile->max_texture_2d[0]},
        {CUDA_MAX_SURFACE_2D_Y, profile->max_texture_2d[1]},
        {CUDA_MAX_SURFACE_3D_X, profile->max_texture_3d[0]},
        {CUDA_MAX_SURFACE_3D_Y, profile->max_texture_3d[1]},
        {CUDA_MAX_SURFACE_3D_Z, profile->max_texture_3d[2]},
        {CUDA_MAX_LAYERED_1D_X, profile->max_layered},
        {CUDA_MAX_LAYERED_2D_X, profile->max_layered},
        {CUDA_MAX_LAYERED_2D_Y, profile->max_layered},
        {CUDA_MAX_LAYERS_1D, profile->max_layers},
        {CUDA_MAX_LAYERS_2D, profile->max_layers},
        {CUDA_MAX_LINEAR_X, profile->max_linear},
        {CUDA_TEXTURE_ALIGNMENT, profile->texture_alignment},
    };
    DEMAND(cuhip_check_device(self, device));
    if (look_up(attributes, COUNT(attributes), attribute, value))
        return 0;
    if (attribute < 1 || (size_t)attribute > COUNT(of_an_h100))
        return mock_misuse(self, CUHIP_INVALID_VALUE, "the mock has no attribute %d", attribute);
    *value = of_an_h100[attribute - 1];
    return 0;
}

int mock_hipGetDeviceProperties(void *self, struct hip_properties *properties, int device)
{
    DEMAND_POINTER(properties, CUHIP_INVALID_VALUE);
    const struct profile *profile = &((pgpu_mock *)self)->profile;
    DEMAND(cuhip_check_device(self, device));
    *properties = (struct hip_properties){
        .memory_bytes = profile->memory_bytes,
        .shared_bytes = (size_t)profile->shared_bytes,
        .warp_size = profile->warp_size,
        .max_threads = profile->threads_per_block,
        .constant_bytes = INT32_MAX,
        .compute_units = profile->compute_units,
        .texture_alignment = (size_t)profile->texture_alignment,
        .max_texture_1d = profile->max_texture_1d,
        .max_linear = profile->max_linear,
        .max_layered_1d = {profile->max_layered, profile->max_layers},
        .max_layered_2d = {profile->max_layered, profile->max_layered, profile->max_layers},
        .max_threads_per_unit = profile->threads_per_unit,
        .has_managed_memory = 1,
        .has_cooperative_launch = 1,
    };
    memcpy(properties->max_block, profile->max_block, sizeof profile->max_block);
    memcpy(properties->max_grid, profile->max_grid, sizeof profile->max_grid);
    memcpy(properties->max_texture_2d, profile->max_texture_2d, sizeof profile->max_texture_2d);
    memcpy(properties->max_texture_3d, profile->max_texture_3d, sizeof profile->max_texture_3d);
    (void)snprintf(properties->name, sizeof properties->name, "%s", profile->name);
    (void)snprintf(properties->architecture, sizeof properties->architecture, "%s",
                   profile->architecture);
    return 0;
}

int mock_cuDeviceComputeCapability(void *self, int *major, int *minor, int device)
{
    DEMAND_POINTER(major, CUHIP_INVALID_VALUE);
    DEMAND_POINTER(minor, CUHIP_INVALID_VALUE);
    DEMAND(cuhip_check_device(self, device));
    /* The last character of an AMD target, such as gfx90a, is its stepping. */
    const char *digits = ((pgpu_mock *)self)->profile.architecture + strlen("sm_");
    const size_t length = is_cuda(self) ? strspn(digits, "0123456789") : strcspn(digits, ":") - 1;
    int capability = 0;
    for (size_t i = 0; i < length && digits[i]; i++)
        capability = 10 * capability + digits[i] - '0';
    *major = capability / 10;
    *minor = capability % 10;
    return 0;
}

/* The other attributes, by their numbers, that ROCm 6.3 gives for a gfx90a. */
static const int of_an_mi250[][2] = {
    {0, 0},           {1, 0},           {2, 8},           {3, 1},           {4, 0},
    {5, 1700000},     {6, 0},           {7, 0},           {8, 1},           {9, 1},
    {10, 1},          {11, 1},          {12, 1},          {13, 0},          {14, 1},
    {15, 1},          {16, 0},          {17, 0},          {18, 0},          {19, 8388608},
    {20, 1},          {22, 0},          {24, 1},          {25, 2},          {26, 1024},
    {27, 1024},       {28, 1024},       {29, 2147483647}, {30, 65536},      {31, 65536},
    {42, 2147483647}, {53, 0},          {57, 2048},       {58, 2147483647}, {59, 4096},
    {60, 1600000},    {62, 0},          {65, 0},          {66, 0},          {68, 0},
    {69, 0},          {70, 8388608},    {71, 65536},      {72, 65536},      {73, 0},
    {75, 65536},      {76, 6815744},    {78, 1},          {79, 256},        {81, 256},
    {82, 256},        {83, 2147483647}, {84, 2147483647}, {85, 1},          {87, 64},
    {88, 1},          {89, 1},          {90, 1},          {91, 1},          {10002, 65536},
    {10007, 1},       {10008, 1},       {10009, 1},       {10010, 1},       {10011, 1},
    {10012, 0},       {10013, 1},       {10016, 0},       {10017, 100000}};

int mock_hipDeviceGetAttribute(void *self, int *value, int attribute, int device)
{
    DEMAND_POINTER(value, CUHIP_INVALID_VALUE);
    const struct profile *profile = &((pgpu_mock *)self)->profile;
    int major;
    int minor;
    DEMAND(mock_cuDeviceComputeCapability(self, &major, &minor, device));
    const int attributes[][2] = {
        {HIP_ATTRIBUTE_CAPABILITY_MAJOR, major},
        {HIP_ATTRIBUTE_CAPABILITY_MINOR, minor},
        {HIP_ATTRIBUTE_MULTIPROCESSORS, profile->compute_units},
        {HIP_ATTRIBUTE_PHYSICAL_MULTIPROCESSORS, profile->compute_units},
        {HIP_ATTRIBUTE_PCI_BUS, device + 1},
        {HIP_ATTRIBUTE_MAX_THREADS_PER_BLOCK, profile->threads_per_block},
        {HIP_ATTRIBUTE_MAX_SHARED, profile->shared_bytes},
        {HIP_ATTRIBUTE_IMAGE_SUPPORT, profile->max_texture_1d > 0},
        {HIP_ATTRIBUTE_MAX_SURFACE_1D, profile->max_texture_1d},
        {HIP_ATTRIBUTE_MAX_TEXTURE_1D_X, profile->max_texture_1d},
        {HIP_ATTRIBUTE_MAX_LINEAR_X, profile->max_linear},
        {HIP_ATTRIBUTE_MAX_TEXTURE_2D_X, profile->max_texture_2d[0]},
        {HIP_ATTRIBUTE_MAX_TEXTURE_2D_Y, profile->max_texture_2d[1]},
        {HIP_ATTRIBUTE_MAX_TEXTURE_3D_X, profile->max_texture_3d[0]},
        {HIP_ATTRIBUTE_MAX_TEXTURE_3D_Y, profile->max_texture_3d[1]},
        {HIP_ATTRIBUTE_MAX_TEXTURE_3D_Z, profile->max_texture_3d[2]},
    };
    if (look_up(attributes, COUNT(attributes), attribute, value) ||
        look_up(of_an_mi250, COUNT(of_an_mi250), attribute, value))
        return 0;
    return mock_misuse(self, CUHIP_INVALID_VALUE, "the mock has no attribute %d", attribute);
}
