/* What a device is asked to compile. */
#ifndef POLYGPU_CPP_SOURCE_HPP
#define POLYGPU_CPP_SOURCE_HPP

#include <polygpu/cpp/handle.hpp>

#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace pgpu
{

/* Source code and how to compile it: source::file("blur.cu").kernels({"blur"}).defines({"R=3"}).
 * Each setter returns a changed copy. */
class source
{
  public:
    using list = std::vector<std::string>; /* what each setter takes */

    /* A file, whose extension gives the language. */
    static source file(const std::string &path)
    {
        return {path, std::nullopt};
    }
    /* Text in memory. The extension of `name` gives the language. */
    static source text(const std::string &name, const std::string &code)
    {
        return {name, code};
    }
    /* The kernels to compile, spelt as in the source. By default, all that the source defines. */
    [[nodiscard]] source kernels(list names) const
    {
        return with(&source::kernels_, std::move(names));
    }
    /* Macros, each "NAME" or "NAME=VALUE". */
    [[nodiscard]] source defines(list macros) const
    {
        return with(&source::defines_, std::move(macros));
    }
    /* Folders to search for headers, after the source's own. */
    [[nodiscard]] source include_folders(list folders) const
    {
        return with(&source::include_folders_, std::move(folders));
    }
    /* Options that go to the compiler as they are. */
    [[nodiscard]] source options(list words) const
    {
        return with(&source::options_, std::move(words));
    }
    /* The constants that set_constant will be given typed values for. */
    [[nodiscard]] source constants(list names) const
    {
        return with(&source::constants_, std::move(names));
    }
    /* The paths of further sources, which are linked into the program. */
    [[nodiscard]] source linked(list paths) const
    {
        return with(&source::linked_, std::move(paths));
    }
    /* Allows host code in the source, as PGPU_COMPILE_HOST_CODE does. */
    [[nodiscard]] source with_host_code() const
    {
        source copy = *this;
        copy.flags_ |= PGPU_COMPILE_HOST_CODE;
        return copy;
    }

  private:
    friend class device;
    std::string path_;
    std::optional<std::string> text_;
    list kernels_, defines_, include_folders_, options_, constants_, linked_;
    uint32_t flags_ = 0;

    source(std::string path, std::optional<std::string> code)
        : path_(std::move(path)), text_(std::move(code))
    {
    }
    source with(list source::*field, list value) const
    {
        source copy = *this;
        copy.*field = std::move(value);
        return copy;
    }
    static std::vector<const char *> null_terminated(const list &strings)
    {
        std::vector<const char *> pointers(strings.size() + 1);
        for (size_t i = 0; i < strings.size(); i++)
            pointers[i] = strings[i].c_str();
        return pointers;
    }
    template <class Object, class Compile>
    handle<Object> compile(Compile function, pgpu_device *target) const
    {
        const auto names = null_terminated(kernels_), macros = null_terminated(defines_),
                   folders = null_terminated(include_folders_), words = null_terminated(options_),
                   variables = null_terminated(constants_);
        std::vector<pgpu_source> others(linked_.size());
        for (size_t i = 0; i < others.size(); i++)
            others[i].path = linked_[i].c_str();
        auto request = pgpu_sized(pgpu_compile_options{});
        request.flags = flags_;
        request.linked = others.data();
        request.linked_count = others.size();
        request.source.path = path_.c_str();
        request.source.text = text_ ? text_->c_str() : nullptr;
        request.kernels = kernels_.empty() ? nullptr : names.data();
        request.defines = macros.data();
        request.include_folders = folders.data();
        request.options = words.data();
        request.constants = variables.data();
        return create<Object>(function, target, &request);
    }
};

} // namespace pgpu

#endif
