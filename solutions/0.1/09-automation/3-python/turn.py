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
            try:
                return json.loads(line)
            except json.JSONDecodeError:
                print(f"not a message: {line.rstrip()}", file=sys.stderr)
        sys.exit(f"DSH is gone, with exit code {self.process.wait()}")

    def request(self, method, params):
        """Sends a request and gives its result. Notifications that come first wait in the backlog."""
        request_id = next(self.ids)
        line = json.dumps({"jsonrpc": "2.0", "id": request_id, "method": method, "params": params})
        print(line, file=self.process.stdin, flush=True)
        while (message := self.read()).get("id") != request_id:
            self.backlog.append(message)
        if "error" in message:
            sys.exit(f"DSH refused {method}: {message['error']['message']}")
        return message["result"]

    def notifications(self):
        """The params of each notification, oldest first."""
        while True:
            yield (self.backlog.pop(0) if self.backlog else self.read())["params"]

    def close(self):
        if self.process.poll() is None:
            self.request("shutdown", {})
        self.process.wait()


def run_turn(dsh, task):
    """Gives the last thing that the model said, and the reason why the turn ended."""
    session_id = f"python-{uuid.uuid4()}"
    dsh.request("session/prompt", {"sessionId": session_id, "contentBlocks": [{"type": "text", "text": task}]})
    answer, reason = "", {"kind": "unknown"}
    for params in dsh.notifications():
        if params.get("sessionId") != session_id:
            continue
        if params.get("status") == "idle":
            return answer, reason
        event = params.get("event", {})
        if event.get("type") == "assistant/message":
            blocks = event["data"]["message"]["content"]
            answer = "".join(block["text"] for block in blocks if block["type"] == "text")
        elif event.get("type") == "turn/end":
            reason = event["data"]["reason"]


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
