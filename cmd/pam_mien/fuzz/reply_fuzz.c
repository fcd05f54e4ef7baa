// A target for libFuzzer: no reply overruns, prints a control character, or grants without saying so.
#include <assert.h>
#include <stdint.h>
#include <string.h>

#include "../reply.h"

static void check(struct reply reply, const uint8_t *data, size_t size) {
  for (size_t i = 0; i < size; i++) {
    enum line line = reply_take(&reply, data[i]);
    if (line != LINE_NONE && line != LINE_UNAVAILABLE)
      for (const char *c = reply.text; *c; c++) assert((unsigned char)*c >= ' ' && *c != 0x7f);
    if (line == LINE_GRANTED) assert(data[i] == '\n' && memmem(data, i, "granted", strlen("granted")));
    if (line >= LINE_READY) return;
  }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  check((struct reply){.part = IN_STATUS}, data, size);
  check((struct reply){.part = IN_BODY}, data, size);
  return 0;
}
