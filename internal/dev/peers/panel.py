"""An access panel for tests: LibOSDP's control panel, on the terminal that is descriptor 3.

Usage: panel.py KEY COLOUR   It prints each card that it reads, and answers with that colour of the lamp.
"""

import os
import sys

import osdp

ADDRESS = 7


class Terminal(osdp.Channel):
    def __init__(self, descriptor: int) -> None:
        self.descriptor = descriptor
        os.set_blocking(descriptor, False)

    def read(self, max_bytes: int) -> bytes:
        try:
            return os.read(self.descriptor, max_bytes)
        except OSError:  # nothing has come, or nobody has the other end open
            return b""

    def write(self, buf: bytes) -> int:
        return os.write(self.descriptor, buf)

    def flush(self) -> None:
        while self.read(256):
            pass


def main(key: str, colour: str) -> None:
    panel = osdp.ControlPanel([osdp.PDInfo(ADDRESS, Terminal(3), scbk=key.encode())])
    panel.start()
    lamp = osdp.commands.TemporaryLEDParams(on_color=osdp.LEDColor[colour], on_count=10, timer_count=20)
    while True:
        event = panel.get_event(ADDRESS, timeout=1)
        if isinstance(event, osdp.events.CardRead):
            print("card", event.bits, event.data.hex(), flush=True)
            panel.submit_command(ADDRESS, osdp.commands.LED(temporary=lamp))
        elif panel.is_online(ADDRESS) and panel.is_sc_active(ADDRESS):
            print("secure", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
