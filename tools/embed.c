/* embed INPUT OUTPUT: writes a C file that defines the text of INPUT as `embedded_NAME`, where NAME
 * is the file's name with its dots turned into underscores, and its size as `embedded_NAME_size`.
 */
#include <ctype.h>
#include <stdio.h>
#include <string.h>

static void embed(const char *path, FILE *input, FILE *output)
{
    const char *slash = strrchr(path, '/');
    char name[256];
    (void)snprintf(name, sizeof name, "embedded_%s", slash ? slash + 1 : path);
    for (char *letter = name; *letter; letter++)
        *letter = isalnum((unsigned char)*letter) ? *letter : '_';
    (void)fprintf(output, "const char %s[] = {\n", name);
    for (int byte; (byte = fgetc(input)) != EOF;)
        (void)fprintf(output, "'\\x%02x',%s", (unsigned)byte, byte == '\n' ? "\n" : "");
    (void)fprintf(output, "0};\nconst unsigned long %s_size = sizeof %s - 1;\n", name, name);
}

int main(int count, char **arguments)
{
    if (count != 3) {
        (void)fputs("usage: embed INPUT OUTPUT\n", stderr);
        return 2;
    }
    FILE *input = fopen(arguments[1], "rb");
    FILE *output = input ? fopen(arguments[2], "wb") : NULL;
    if (!output) {
        perror(arguments[input ? 2 : 1]);
        return 1;
    }
    embed(arguments[1], input, output);
    if (ferror(input) || ferror(output) || fclose(input) != 0 || fclose(output) != 0) {
        perror("embed");
        return 1;
    }
    return 0;
}
