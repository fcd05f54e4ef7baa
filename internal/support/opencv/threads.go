package opencv

/*
#cgo LDFLAGS: -lopencv_core
// cv::setNumThreads, which the last gocv that builds on Debian 12 does not bind.
void setNumThreads(int) __asm__("_ZN2cv13setNumThreadsEi");
*/
import "C"

// On pictures as small as ours, OpenCV's spinning workers double the CPU time.
func init() { C.setNumThreads(0) }
