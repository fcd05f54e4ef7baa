"""Programs that use PAM and cannot run in a test, each with the conversation that its source has.

Usage: conversation.py SERVICE ANSWER...   It prints what the person would see, and exits with PAM's result.
"""

import ctypes
import os
import sys
import time
from collections.abc import Callable, Iterator

SECRET_PROMPT = 1


class Message(ctypes.Structure):
    _fields_ = [("style", ctypes.c_int), ("text", ctypes.c_char_p)]


class Response(ctypes.Structure):
    _fields_ = [("text", ctypes.c_void_p), ("code", ctypes.c_int)]


Converse = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_int, ctypes.POINTER(ctypes.POINTER(Message)), ctypes.POINTER(ctypes.c_void_p), ctypes.c_void_p)


class Conversation(ctypes.Structure):
    _fields_ = [("converse", Converse), ("data", ctypes.c_void_p)]


class Dialog:
    """Shows everything at once."""

    def __init__(self, answers: Iterator[str]) -> None:
        self.answers = answers

    def ask(self, prompt: str) -> str:
        print("asked:", prompt)
        return next(self.answers)

    def tell(self, text: str) -> None:
        print("shown:", text)


class Gdm(Dialog):
    """GNOME Shell's js/gdm/util.js shows a message for 48 ms a character, and in new versions for at least 2 s."""

    free_at = 0.0

    def tell(self, text: str) -> None:
        now = time.monotonic()
        print("shown late:" if now < self.free_at else "shown:", text)
        self.free_at = max(now, self.free_at) + max(0.048 * len(text), 2)


class Polkit(Dialog):
    """GNOME Shell's polkitAgent.js ignores Enter on an empty field."""

    def ask(self, prompt: str) -> str:
        return super().ask(prompt) or self.ask(prompt)


class Sddm(Dialog):
    """SDDM's Display.cpp gives every prompt the one password, and only logs a message."""

    def __init__(self, answers: Iterator[str]) -> None:
        self.password = next(answers)

    def ask(self, prompt: str) -> str:
        return self.password

    def tell(self, text: str) -> None:
        print("lost:", text)


class Swaylock(Sddm):
    """Later versions than Debian 12's abort at a second prompt."""

    asked = False

    def ask(self, prompt: str) -> str:
        if self.asked:
            os.abort()
        self.asked = True
        return self.password


DIALOGS: dict[str, Callable[[Iterator[str]], Dialog]] = {"gdm-password": Gdm, "polkit-1": Polkit, "sddm": Sddm, "swaylock": Swaylock}


def main(service: str, *answers: str) -> int:
    dialog, libc, pam = DIALOGS[service](iter(answers)), ctypes.CDLL(None), ctypes.CDLL("libpam.so.0", ctypes.RTLD_GLOBAL)
    libc.calloc.restype = libc.strdup.restype = ctypes.c_void_p

    def converse(count: int, messages: ctypes.Array, responses: ctypes.Array, _: None) -> int:
        responses[0] = libc.calloc(count, ctypes.sizeof(Response))
        for i, response in enumerate((Response * count).from_address(responses[0])):
            message = messages[i].contents
            if message.style == SECRET_PROMPT:
                response.text = libc.strdup(dialog.ask(message.text.decode()).encode())
            else:
                dialog.tell(message.text.decode())
        return 0

    handle, conversation = ctypes.c_void_p(), Conversation(Converse(converse))
    return pam.pam_start(service.encode(), b"owner", ctypes.byref(conversation), ctypes.byref(handle)) or pam.pam_authenticate(handle, 0)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
