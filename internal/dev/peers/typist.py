"""A badge reader that types, for tests: a keyboard made through uinput.

It types each line of digits that comes in, and then Enter.
"""

import fcntl
import struct
import sys

# From linux/uinput.h and linux/input-event-codes.h.
SET_EVENT_TYPE, SET_KEY, SET_UP, CREATE = 0x40045564, 0x40045565, 0x405C5503, 0x5501
SYNC, KEY, USB = 0, 1, 3
CODES = {digit: code for code, digit in enumerate("1234567890", start=2)} | {"\n": 28}


def main() -> None:
    with open("/dev/uinput", "wb", buffering=0) as device:
        fcntl.ioctl(device, SET_EVENT_TYPE, KEY)
        for code in CODES.values():
            fcntl.ioctl(device, SET_KEY, code)
        fcntl.ioctl(device, SET_UP, struct.pack("4H80sI", USB, 1, 1, 1, b"typist", 0))
        fcntl.ioctl(device, CREATE)
        for line in sys.stdin:
            for character in line:
                for value in (1, 0):
                    device.write(struct.pack("llHHi", 0, 0, KEY, CODES[character], value))
                    device.write(struct.pack("llHHi", 0, 0, SYNC, 0, 0))


if __name__ == "__main__":
    main()
