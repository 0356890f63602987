/* Who may change a file. */
#include "base/windows/win32.h"

#include <aclapi.h>
#include <sddl.h>
#include <wchar.h>

static union {
    TOKEN_USER token;
    char room[sizeof(TOKEN_USER) + SECURITY_MAX_SID_SIZE];
} user;
static SECURITY_ATTRIBUTES attributes = {.nLength = sizeof attributes};

static BOOL meet_user(INIT_ONCE *once, void *unused, void **result)
{
    HANDLE token;
    wchar_t *name;
    wchar_t rules[512];
    (void)once, (void)unused, (void)result;
    if (!OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token))
        return false;
    const bool is_known = GetTokenInformation(token, TokenUser, &user, sizeof user, &(DWORD){0}) &&
                          ConvertSidToStringSidW(user.token.User.Sid, &name);
    CloseHandle(token);
    if (!is_known)
        return false;
    (void)swprintf(rules, COUNT(rules), L"D:P(A;OICI;FA;;;%ls)(A;OICI;FA;;;SY)(A;OICI;FA;;;BA)",
                   name);
    LocalFree(name);
    return ConvertStringSecurityDescriptorToSecurityDescriptorW(
        rules, SDDL_REVISION_1, &attributes.lpSecurityDescriptor, NULL);
}

SECURITY_ATTRIBUTES *private_attributes(void)
{
    static INIT_ONCE once;
    return InitOnceExecuteOnce(&once, meet_user, NULL, NULL) ? &attributes : NULL;
}

static bool is_trusted(void *who)
{
    return who && (EqualSid(who, user.token.User.Sid) || IsWellKnownSid(who, WinLocalSystemSid) ||
                   IsWellKnownSid(who, WinBuiltinAdministratorsSid) ||
                   IsWellKnownSid(who, WinCreatorOwnerRightsSid));
}

bool is_private(HANDLE handle)
{
    const DWORD changes = FILE_WRITE_DATA | FILE_APPEND_DATA | FILE_DELETE_CHILD | DELETE |
                          WRITE_DAC | WRITE_OWNER | GENERIC_WRITE | GENERIC_ALL;
    void *owner;
    void *descriptor;
    ACL *rules;
    if (!private_attributes() ||
        GetSecurityInfo(handle, SE_FILE_OBJECT,
                        OWNER_SECURITY_INFORMATION | DACL_SECURITY_INFORMATION, &owner, NULL,
                        &rules, NULL, &descriptor) != ERROR_SUCCESS)
        return false;
    /* With no list at all, everyone may do everything. */
    bool is_safe = rules && is_trusted(owner);
    for (DWORD i = 0; is_safe && i < rules->AceCount; i++) {
        ACCESS_ALLOWED_ACE *rule;
        is_safe =
            GetAce(rules, i, (void **)&rule) &&
            (rule->Header.AceType == ACCESS_DENIED_ACE_TYPE ||
             (rule->Header.AceFlags & INHERIT_ONLY_ACE) || !(rule->Mask & changes) ||
             (rule->Header.AceType == ACCESS_ALLOWED_ACE_TYPE && is_trusted(&rule->SidStart)));
    }
    LocalFree(descriptor);
    return is_safe;
}

void copy_permissions(const wchar_t *from, const wchar_t *to)
{
    void *descriptor;
    ACL *rules;
    SECURITY_DESCRIPTOR_CONTROL control;
    if (GetNamedSecurityInfoW(from, SE_FILE_OBJECT, DACL_SECURITY_INFORMATION, NULL, NULL, &rules,
                              NULL, &descriptor) != ERROR_SUCCESS)
        return;
    if (GetSecurityDescriptorControl(descriptor, &control, &(DWORD){0}))
        SetNamedSecurityInfoW((wchar_t *)to, SE_FILE_OBJECT,
                              DACL_SECURITY_INFORMATION |
                                  (control & SE_DACL_PROTECTED
                                       ? PROTECTED_DACL_SECURITY_INFORMATION
                                       : UNPROTECTED_DACL_SECURITY_INFORMATION),
                              NULL, NULL, rules, NULL);
    LocalFree(descriptor);
}
