// OpenCV 4.6 gives a decoder one thread for each processor, and has no setting for that. Each such thread holds
// a frame back, unseen by the stream's stamps. So this stands in front of FFmpeg's function, and sets them itself.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <libavcodec/avcodec.h>

enum { FULL_HD = 1920 * 1088 };

int avcodec_open2(AVCodecContext *decoder, const AVCodec *codec, AVDictionary **options) {
  if ((long)decoder->width * decoder->height <= FULL_HD) {
    decoder->thread_type = FF_THREAD_SLICE; // which holds nothing back
  } else if (decoder->thread_count > 2) {
    decoder->thread_count = 2; // one may not keep up
  }
  __typeof__(avcodec_open2) *open = dlsym(RTLD_NEXT, "avcodec_open2");
  return open(decoder, codec, options);
}
