#include "call.h"

#include <errno.h>
#include <poll.h>
#include <pwd.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <time.h>
#include <unistd.h>

// A daemon at work sends a line every half second.
enum { SILENCE_MS = 3000, MAX_NAME = 128 };

static int64_t now_ms(void) {
  struct timespec now;
  clock_gettime(CLOCK_BOOTTIME, &now); // a grant must not wait out a suspend
  return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

// Under socket activation the other end is systemd's, and so root's.
static bool is_the_daemon(int socket) {
  struct ucred peer;
  socklen_t size = sizeof peer;
  if (getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0) return false;
  if (peer.uid == 0) return true;
  struct passwd account, *found = nullptr;
  char strings[1024];
  getpwnam_r("mien", &account, strings, sizeof strings, &found);
  // A person who happens to be called mien is not the daemon.
  return found && found->pw_uid == peer.uid && peer.uid < 1000;
}

static bool escape(char escaped[static 3 * MAX_NAME + 1], const char *name) {
  if (strlen(name) > MAX_NAME) return false;
  for (*escaped = '\0'; *name; name++) escaped += sprintf(escaped, "%%%02X", (unsigned char)*name);
  return true;
}

static const char *send_request(int socket, const char *method, const struct request *request) {
  struct sockaddr_un address = {.sun_family = AF_UNIX};
  char account[3 * MAX_NAME + 1], service[sizeof account], text[1024];
  if (strlen(request->socket) >= sizeof address.sun_path) return "the socket's path is too long";
  if (!escape(account, request->account) || !escape(service, request->service)) return "the name is too long";
  strcpy(address.sun_path, request->socket);
  if (connect(socket, (struct sockaddr *)&address, sizeof address) != 0) return "the daemon is not listening";
  if (!is_the_daemon(socket)) return "the socket belongs to neither root nor mien";
  int length = snprintf(text, sizeof text, "%s /v1/login?account=%s&service=%s&liveness=%s&messages=%s HTTP/1.0\r\n\r\n", method,
                        account, service, request->liveness, request->messages);
  return send(socket, text, (size_t)length, MSG_NOSIGNAL) == length ? nullptr : "the daemon hung up";
}

void call_begin(struct call *call, const char *method, const struct request *request, int within_ms) {
  *call = (struct call){
      .socket = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0),
      .deadline_ms = now_ms() + within_ms,
  };
  call->trouble = send_request(call->socket, method, request);
}

static const char *receive(int socket, int64_t deadline_ms, unsigned char *byte) {
  for (int64_t left; (left = deadline_ms - now_ms()) > 0;) {
    ssize_t count = recv(socket, byte, 1, 0);
    if (count == 1) return nullptr;
    if (count == 0 || errno != EAGAIN) return "the daemon hung up";
    poll(&(struct pollfd){.fd = socket, .events = POLLIN}, 1, (int)left);
  }
  return "the daemon did not answer in time";
}

enum line call_next(struct call *call) {
  int64_t silent_ms = now_ms() + SILENCE_MS;
  size_t lines = call->reply.lines;
  while (!call->trouble && call->reply.lines == lines) {
    unsigned char byte = 0;
    call->trouble = receive(call->socket, silent_ms < call->deadline_ms ? silent_ms : call->deadline_ms, &byte);
    enum line line = call->trouble ? LINE_NONE : reply_take(&call->reply, byte);
    if (line != LINE_NONE) return line;
  }
  return call->trouble ? LINE_UNAVAILABLE : LINE_NONE;
}

void call_end(struct call *call) {
  if (call->socket >= 0) close(call->socket);
}
