// pam_mien asks miend whether an account's owner is at the camera. Whatever
// goes wrong, the next module still gets to check a password.
#include <security/pam_ext.h>
#include <security/pam_modules.h>
#include <string.h>
#include <syslog.h>
#include <unistd.h>

#include "call.h"

#define EXPORT __attribute__((visibility("default")))

// The first call stands between everybody and their password. The second has
// to outlast the daemon's longest timeout and its longest challenge.
enum { READY_WITHIN_MS = 500, VERDICT_WITHIN_MS = 55000 };

static const char *item(pam_handle_t *pam, int type) {
  const void *value = nullptr;
  pam_get_item(pam, type, &value);
  return value ? value : "";
}

static bool read_options(pam_handle_t *pam, struct request *request, int argc, const char **argv) {
  for (int i = 0; i < argc; i++) {
    if (strncmp(argv[i], "socket=/", strlen("socket=/")) == 0) {
      request->socket = strchr(argv[i], '/');
    } else if (strcmp(argv[i], "liveness=passive") == 0 || strcmp(argv[i], "liveness=challenge") == 0) {
      request->liveness = strchr(argv[i], '=') + 1;
    } else if (strcmp(argv[i], "messages=slow") == 0 || strcmp(argv[i], "messages=none") == 0) {
      request->messages = strchr(argv[i], '=') + 1;
    } else {
      pam_syslog(pam, LOG_ERR, "unknown option %s", argv[i]);
      return false;
    }
  }
  if (getuid() != geteuid()) request->liveness = "challenge"; // a setuid program elevates, whatever it is called
  return true;
}

// converse passes the daemon's prompts on, and returns its last word, whose text stays in the call.
static enum line converse(pam_handle_t *pam, int flags, struct call *call, const char *method, const struct request *request, int within_ms) {
  enum line line;
  call_begin(call, method, request, within_ms);
  while ((line = call_next(call)) < LINE_READY) {
    // A challenge is a question, not a message. Sudo is always silent, and could never pass without it.
    if (line == LINE_ASK || (line == LINE_TELL && !(flags & PAM_SILENT))) pam_info(pam, "%s", call->reply.text);
  }
  if (line == LINE_GRANTED && strcmp(call->reply.text, request->account) != 0) line = LINE_UNAVAILABLE;
  if (call->trouble) pam_syslog(pam, LOG_WARNING, "%s: %s", request->socket, call->trouble);
  call_end(call);
  return line;
}

// wants_the_camera leaves anything typed for the next module, as the password. One space is
// as good as nothing, since some dialogs do not send an empty field.
static bool wants_the_camera(pam_handle_t *pam, const char *prompt) {
  const char *typed = nullptr;
  if (pam_get_authtok(pam, PAM_AUTHTOK, &typed, prompt) != PAM_SUCCESS || !typed || (*typed && strcmp(typed, " ") != 0)) return false;
  pam_set_item(pam, PAM_AUTHTOK, nullptr); // or the next module would try it, and not ask
  return true;
}

static int result_of(enum line last) {
  switch (last) {
  case LINE_GRANTED:
    return PAM_SUCCESS;
  case LINE_DENIED:
    return PAM_AUTH_ERR;
  case LINE_LOCKED:
    return PAM_MAXTRIES;
  default:
    return PAM_AUTHINFO_UNAVAIL;
  }
}

EXPORT int pam_sm_authenticate(pam_handle_t *pam, int flags, int argc, const char **argv) {
  struct request request = {.socket = "/run/mien/mien.sock", .service = item(pam, PAM_SERVICE), .liveness = "", .messages = ""};
  if (!read_options(pam, &request, argc, argv) || *item(pam, PAM_RHOST)) return PAM_AUTHINFO_UNAVAIL;
  if (pam_get_user(pam, &request.account, nullptr) != PAM_SUCCESS || !request.account) return PAM_AUTHINFO_UNAVAIL;

  struct call call;
  enum line offer = converse(pam, flags, &call, "GET", &request, READY_WITHIN_MS);
  if (offer == LINE_LOCKED) return PAM_MAXTRIES;
  if ((offer != LINE_READY && offer != LINE_ONCE) || !wants_the_camera(pam, call.reply.text)) return PAM_AUTHINFO_UNAVAIL;

  int result = result_of(converse(pam, flags, &call, "POST", &request, VERDICT_WITHIN_MS));
  // Such a program would give the next module the same empty answer, which counts as a wrong password.
  // This result alone stops the stack whatever its controls are, and libpam takes it up here at the next try.
  return offer == LINE_ONCE && result != PAM_SUCCESS ? PAM_INCOMPLETE : result;
}

EXPORT int pam_sm_setcred([[maybe_unused]] pam_handle_t *pam, [[maybe_unused]] int flags, [[maybe_unused]] int argc,
                          [[maybe_unused]] const char **argv) {
  return PAM_SUCCESS;
}
