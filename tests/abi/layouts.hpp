// The structs that CUDA and HIP share, given each vendor's names for them.
#ifndef TESTS_ABI_LAYOUTS_HPP
#define TESTS_ABI_LAYOUTS_HPP

#include "abi.hpp"

#define SIDE(ours, side, theirs, prefix)                 \
    FIELD(ours, side.x_bytes, theirs, prefix##XInBytes)  \
    FIELD(ours, side.y, theirs, prefix##Y)               \
    FIELD(ours, side.memory, theirs, prefix##MemoryType) \
    FIELD(ours, side.host, theirs, prefix##Host)         \
    FIELD(ours, side.device, theirs, prefix##Device)     \
    FIELD(ours, side.array, theirs, prefix##Array)       \
    FIELD(ours, side.pitch, theirs, prefix##Pitch)

#define COPY_2D(ours, theirs)                      \
    SIZE(ours, theirs)                             \
    SIDE(ours, from, theirs, src)                  \
    SIDE(ours, to, theirs, dst)                    \
    FIELD(ours, width_bytes, theirs, WidthInBytes) \
    FIELD(ours, height, theirs, Height)

#define SIDE_3D(ours, side, theirs, prefix)      \
    FIELD(ours, side.z, theirs, prefix##Z)       \
    FIELD(ours, side.level, theirs, prefix##LOD) \
    FIELD(ours, side.height, theirs, prefix##Height)

#define COPY_3D(ours, theirs)        \
    COPY_2D(ours, theirs)            \
    SIDE_3D(ours, from, theirs, src) \
    SIDE_3D(ours, to, theirs, dst)   \
    FIELD(ours, depth, theirs, Depth)

#define ARRAY(theirs)                                            \
    SIZE(cuhip_array_descriptor, theirs)                         \
    FIELD(cuhip_array_descriptor, width, theirs, Width)          \
    FIELD(cuhip_array_descriptor, height, theirs, Height)        \
    FIELD(cuhip_array_descriptor, depth, theirs, Depth)          \
    FIELD(cuhip_array_descriptor, format, theirs, Format)        \
    FIELD(cuhip_array_descriptor, channels, theirs, NumChannels) \
    FIELD(cuhip_array_descriptor, flags, theirs, Flags)

#define RESOURCE(theirs)                                                                       \
    SIZE(cuhip_resource_descriptor, theirs)                                                    \
    FIELD(cuhip_resource_descriptor, type, theirs, resType)                                    \
    FIELD(cuhip_resource_descriptor, resource.array, theirs, res.array.hArray)                 \
    FIELD(cuhip_resource_descriptor, resource.linear.memory, theirs, res.linear.devPtr)        \
    FIELD(cuhip_resource_descriptor, resource.linear.format, theirs, res.linear.format)        \
    FIELD(cuhip_resource_descriptor, resource.linear.channels, theirs, res.linear.numChannels) \
    FIELD(cuhip_resource_descriptor, resource.linear.size, theirs, res.linear.sizeInBytes)     \
    FIELD(cuhip_resource_descriptor, flags, theirs, flags)

#define TEXTURE(theirs)                                           \
    SIZE(cuhip_texture_descriptor, theirs)                        \
    FIELD(cuhip_texture_descriptor, address, theirs, addressMode) \
    FIELD(cuhip_texture_descriptor, filter, theirs, filterMode)   \
    FIELD(cuhip_texture_descriptor, flags, theirs, flags)

#endif
