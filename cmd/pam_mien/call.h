// One call to the daemon, which never outlasts its deadlines.
#ifndef MIEN_CALL_H
#define MIEN_CALL_H

#include <stdint.h>

#include "reply.h"

struct request {
  const char *socket, *account, *service;
  // These are the values of options, or empty.
  const char *liveness, *messages;
};

struct call {
  int socket;
  int64_t deadline_ms;
  struct reply reply;
  // trouble is why the daemon did not answer, for the log.
  const char *trouble;
};

// call_begin must be followed by call_end. A failure shows in call_next.
void call_begin(struct call *call, const char *method, const struct request *request, int within_ms);
enum line call_next(struct call *call);
void call_end(struct call *call);

#endif
