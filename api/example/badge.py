"""A badge bridge: it has a door check the holder of a badge, and exits with 0 for a grant.

Usage: MIEN_TOKEN=SECRET badge.py URL DOOR BADGE
"""

import json
import os
import sys
import urllib.request


def main(url: str, door: str, badge: str) -> int:
    body = json.dumps({"door": door, "badge": badge}).encode()
    request = urllib.request.Request(f"{url}/v1/verify", body, {"Authorization": f"Bearer {os.environ['MIEN_TOKEN']}"})
    with urllib.request.urlopen(request, timeout=60) as response:
        verdict = json.load(response)
    print(verdict["result"], verdict["person"], verdict["reason"])
    return 0 if verdict["result"] == "granted" else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
