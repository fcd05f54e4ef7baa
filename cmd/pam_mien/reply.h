// Reads the daemon's reply to /v1/login: an HTTP/1.0 head, then a word and its text on each line.
#ifndef MIEN_REPLY_H
#define MIEN_REPLY_H

#include <stddef.h>

enum line {
  LINE_NONE, // the line is not whole yet, or says nothing
  LINE_TELL, // advice
  LINE_ASK,  // a step of the challenge
  // Each of the rest ends the reply.
  LINE_READY, // with the prompt
  LINE_ONCE,  // the same, for a program that cannot ask twice
  LINE_GRANTED,
  LINE_DENIED,
  LINE_LOCKED,
  LINE_UNAVAILABLE, // nonsense too
};

// A reply starts zeroed.
struct reply {
  enum { IN_STATUS, IN_HEADERS, IN_BODY } part;
  size_t lines, length;
  char line[256];
  // text follows the word of the last whole line. It has no control characters.
  const char *text;
};

enum line reply_take(struct reply *reply, unsigned char byte);

#endif
