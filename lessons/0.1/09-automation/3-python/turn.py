"""Runs one DSH turn over the line protocol. Exits 0 if the turn completed, and 1 if it did not."""

import argparse
import itertools
import json
import os
import subprocess
import sys
import threading
import uuid
from pathlib import Path

PATCH = Path(__file__).resolve().parent.parent / "lib" / "word-count.patch.yml"
DEADLINE_SECONDS = 120


class Dsh:
    """A DSH process that speaks JSON-RPC on its stdin and stdout."""

    def __init__(self):
        command = ["dsh", "--profile", "sdk", "--patch", str(PATCH)]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8")
        self.ids = itertools.count(1)
        self.backlog = []
        # A read has no timeout of its own. Killing DSH ends it.
        watchdog = threading.Timer(DEADLINE_SECONDS, self.process.kill)
        watchdog.daemon = True
        watchdog.start()

    def read(self):
        """The next message, of whatever kind."""
        for line in self.process.stdout:
            # TODO 3: a plugin may print a line that is not JSON. Skip it.
            return json.loads(line)
        sys.exit(f"DSH is gone, with exit code {self.process.wait()}")

    def request(self, method, params):
        """Sends a request and gives its result. Notifications that come first wait in the backlog."""
        request_id = next(self.ids)
        # TODO 1: write the request as one line to self.process.stdin, and flush it. Then read until the
        # message with this id comes, and append the others to self.backlog. If it has an "error", exit with that.
        sys.exit("request() is not written yet")

    def notifications(self):
        """The params of each notification, oldest first."""
        while True:
            yield (self.backlog.pop(0) if self.backlog else self.read())["params"]

    def close(self):
        # TODO 4: a kill can lose the end of the session log. If DSH still runs, send it "shutdown". Then wait for it.
        self.process.kill()


def run_turn(dsh, task):
    """Gives the last thing that the model said, and the reason why the turn ended."""
    session_id = f"python-{uuid.uuid4()}"
    dsh.request("session/prompt", {"sessionId": session_id, "contentBlocks": [{"type": "text", "text": task}]})
    answer, reason = "", {"kind": "unknown"}
    # TODO 2: go through dsh.notifications() until this session's status is "idle".
    # Take the answer from the last assistant/message event, and the reason from turn/end.
    return answer, reason


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task")
    parser.add_argument("--provider", default="mock")
    parser.add_argument("--model", default="mock-model")
    args = parser.parse_args()

    dsh = Dsh()
    try:
        dsh.request("initialize", {"cwd": os.getcwd(), "provider": args.provider, "model": args.model})
        answer, reason = run_turn(dsh, args.task)
    finally:
        dsh.close()
    if reason["kind"] != "completed":
        sys.exit(f"the turn did not complete: {reason.get('error', {}).get('code', reason['kind'])}")
    print(f"answer: {answer}")


if __name__ == "__main__":
    main()
