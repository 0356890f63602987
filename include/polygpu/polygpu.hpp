/* polygpu for C++17: handles that release themselves, exceptions, and typed kernel arguments.
 *
 *     pgpu::device device("auto");
 *     auto scale = device.compile(pgpu::source::file("scale.pgpu"));
 *     std::vector<float> y = {1, 2, 3};
 *     scale(pgpu::size(y.size()).block(256), y, 2.0f, 3); // y is now {2, 4, 6}
 *
 * Each function forwards to the C API, whose headers give the full rules, and throws pgpu::error if
 * the call fails. A container is a C array, or anything with data() and size(). Include this
 * header, and read its parts in cpp/ for reference. docs/cpp.md is the manual. */
#ifndef POLYGPU_POLYGPU_HPP
#define POLYGPU_POLYGPU_HPP

#include <polygpu/cpp/argument.hpp>
#include <polygpu/cpp/buffer.hpp>
#include <polygpu/cpp/bundle.hpp>
#include <polygpu/cpp/device.hpp>
#include <polygpu/cpp/error.hpp>
#include <polygpu/cpp/geometry.hpp>
#include <polygpu/cpp/handle.hpp>
#include <polygpu/cpp/launch.hpp>
#include <polygpu/cpp/program.hpp>
#include <polygpu/cpp/sequence.hpp>
#include <polygpu/cpp/source.hpp>
#include <polygpu/cpp/stream.hpp>
#include <polygpu/cpp/texture.hpp>
#include <polygpu/cpp/types.hpp>

#endif
