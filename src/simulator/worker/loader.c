/* Placing a module in memory. A linker would pack its variables side by side; here each lies far
 * from the others, at its own device address, and is the same for both passes. */
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "simulator/worker/tracking.h"

static struct module *modules;

/* The address that the race pass gave to the variable of this name; or 0. */
static uintptr_t twin_address(const struct module *module, const struct part *part)
{
    const struct unit *first = &module->image.units[PASS_RACES];
    const struct part *twin = unit_find(first, part->name);
    /* Names that g++ generates have a dot, and may mean different variables in the two passes. */
    if (!twin || twin->kind != part->kind || twin->size != part->size || strchr(part->name, '.'))
        return 0;
    return module->addresses[PASS_RACES][twin - first->parts];
}

static uintptr_t new_slot(struct module *module)
{
    if (++module->slot_count == MAX_SLOTS)
        fail((struct fault){.code = CUHIP_LAUNCH_FAILED},
             "the simulator holds at most %d shared variables in a program", MAX_SLOTS - 1);
    return (uintptr_t)slot_bytes(module->slot_count);
}

/* Gives each part an address. A part that goes into `module->code` gets its offset plus 1, until
 * that memory is mapped. */
static void lay_out(struct module *module, enum pass pass, const uint64_t *variables)
{
    const struct unit *unit = &module->image.units[pass];
    uintptr_t *addresses = module->addresses[pass] = must(calloc(unit->part_count, sizeof(void *)));
    for (size_t i = 0; i < unit->part_count; i++) {
        const struct part *part = &unit->parts[i];
        if (part->kind == PART_VARIABLE || part->kind == PART_SHARED)
            addresses[i] = pass == PASS_RACES ? variables[i] : twin_address(module, part);
        if (addresses[i] || part->kind == PART_UNUSED)
            continue;
        if (part->kind == PART_SHARED) {
            addresses[i] = new_slot(module);
            continue;
        }
        module->code_size += -module->code_size % part->alignment;
        addresses[i] = module->code_size + 1;
        module->code_size += part->size;
    }
}

/* Returns the name of a symbol that is missing, or NULL. */
static const char *relocate(const struct unit *unit, const uintptr_t *addresses, size_t index)
{
    const struct part *part = &unit->parts[index];
    for (const Elf64_Rela *relocation = part->relocations;
         relocation < part->relocations + part->relocation_count; relocation++) {
        const Elf64_Sym *symbol = &unit->symbols[ELF64_R_SYM(relocation->r_info)];
        const char *name = unit_target_name(unit, relocation);
        const uint64_t type = ELF64_R_TYPE(relocation->r_info);
        const uintptr_t place = addresses[index] + relocation->r_offset;
        uintptr_t value = addresses[unit_target(unit, relocation) - unit->parts] + symbol->st_value;
        if (symbol->st_shndx == SHN_UNDEF)
            value = type == R_X86_64_TPOFF32 ? (uintptr_t)slot_bytes(0) : symbol_find(unit, name);
        if (!value)
            return name;

        value += (uintptr_t)relocation->r_addend;
        if (type == R_X86_64_TPOFF32)
            value -= (uintptr_t)__builtin_thread_pointer();
        else if (type == R_X86_64_PC32 || type == R_X86_64_PLT32)
            value -= place;
        else if (type != R_X86_64_64)
            return name;
        memcpy(pointer_to(place), &value, type == R_X86_64_64 ? sizeof value : sizeof(int32_t));
    }
    return NULL;
}

static const char *copy_and_relocate(struct module *module, enum pass pass)
{
    const struct unit *unit = &module->image.units[pass];
    uintptr_t *addresses = module->addresses[pass];
    for (size_t i = 0; i < unit->part_count; i++)
        if (addresses[i] && addresses[i] <= module->code_size)
            addresses[i] += (uintptr_t)module->code - 1;

    /* What no named kernel reaches may be the host's, and may lack symbols. */
    bool *reached = must(unit_reach_from_exports(unit));
    const char *missing = NULL;
    for (size_t i = 0; i < unit->part_count && !missing; i++) {
        const struct part *part = &unit->parts[i];
        const bool own = addresses[i] - (uintptr_t)module->code < module->code_size ||
                         (pass == PASS_RACES && part->kind == PART_VARIABLE);
        if (own && part->bytes)
            memcpy(pointer_to(addresses[i]), part->bytes, part->size);
        if (own && (reached[i] || part->kind == PART_VARIABLE))
            missing = relocate(unit, addresses, i);
        missing = reached[i] ? missing : NULL;
    }
    free(reached);
    return missing;
}

const char *module_load(const struct request *request, struct text *message)
{
    struct module *module = must(calloc(1, sizeof *module));
    *module = (struct module){.next = modules, .handle = request->module, .message = *message};
    modules = module;
    *message = (struct text){0};
    const uint64_t *variables = (const void *)module->message.data;
    must(image_open(variables + request->part_count, &module->image) ? module : NULL);

    lay_out(module, PASS_RACES, variables);
    lay_out(module, PASS_LOCALS, variables);
    module->code =
        mmap(NULL, module->code_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    must(module->code == MAP_FAILED ? NULL : module);
    const char *missing = copy_and_relocate(module, PASS_RACES);
    missing = missing ? missing : copy_and_relocate(module, PASS_LOCALS);
    if (mprotect(module->code, module->code_size, PROT_READ | PROT_EXEC) != 0)
        fail((struct fault){.code = CUHIP_LAUNCH_FAILED}, "this system lets no new code run");
    return missing;
}

void module_unload(uint64_t handle)
{
    struct module **link = &modules;
    while (*link && (*link)->handle != handle)
        link = &(*link)->next;
    struct module *module = *link;
    if (!module)
        return;
    *link = module->next;
    launch.module = NULL;
    munmap(module->code, module->code_size);
    for (size_t pass = 0; pass < PASS_COUNT; pass++)
        free(module->addresses[pass]);
    image_close(&module->image);
    text_free(&module->message);
    free(module);
}

const struct module *module_find(uint64_t handle)
{
    const struct module *module = modules;
    while (module && module->handle != handle)
        module = module->next;
    return module;
}

/* `pc` is a return address, so the call is just before it. */
struct place module_locate(const struct module *module, const void *pc)
{
    for (uint32_t pass = 0; module && pass < PASS_COUNT; pass++) {
        const struct unit *unit = &module->image.units[pass];
        for (uint32_t i = 0; i < unit->part_count; i++) {
            const uint64_t offset = (uintptr_t)pc - 1 - module->addresses[pass][i];
            if (unit->parts[i].kind == PART_CODE && offset < unit->parts[i].size)
                return (struct place){pass, i, (uint32_t)offset};
        }
    }
    return (struct place){0};
}
