#include "reply.h"

#include <string.h>

// A minute of heartbeats and prompts is fewer lines than this.
enum { MAX_LINES = 400 };

static const char *const words[] = {
    [LINE_NONE] = "",     [LINE_TELL] = "tell",       [LINE_ASK] = "ask",       [LINE_READY] = "ready",
    [LINE_ONCE] = "once", [LINE_GRANTED] = "granted", [LINE_DENIED] = "denied", [LINE_LOCKED] = "locked",
};

static enum line body_line(struct reply *reply) {
  char *space = strchr(reply->line, ' ');
  reply->text = space ? space + 1 : "";
  if (space) *space = '\0';
  for (enum line kind = LINE_NONE; kind < LINE_UNAVAILABLE; kind++)
    if (strcmp(reply->line, words[kind]) == 0) return kind;
  return LINE_UNAVAILABLE;
}

static enum line whole_line(struct reply *reply) {
  switch (reply->part) {
  case IN_STATUS:
    reply->part = IN_HEADERS;
    return strcmp(reply->line, "HTTP/1.0 200 OK") == 0 ? LINE_NONE : LINE_UNAVAILABLE;
  case IN_HEADERS:
    if (reply->line[0] == '\0') reply->part = IN_BODY;
    return LINE_NONE;
  default:
    return body_line(reply);
  }
}

enum line reply_take(struct reply *reply, unsigned char byte) {
  if (byte == '\n') {
    reply->line[reply->length] = '\0';
    reply->length = 0;
    return ++reply->lines > MAX_LINES ? LINE_UNAVAILABLE : whole_line(reply);
  }
  if (byte == '\r' && reply->part != IN_BODY) return LINE_NONE;
  if (byte < ' ' || byte == 0x7f || reply->length == sizeof reply->line - 1) return LINE_UNAVAILABLE;
  reply->line[reply->length++] = (char)byte;
  return LINE_NONE;
}
