"""Runs one DSH turn. Exits 0 if the turn completed, 1 if it did not, 2 if DSH refused a request."""

import argparse
import shutil
import sys
from pathlib import Path

from deepseek_harness import DeepSeekHarness
from deepseek_harness.errors import JsonRpcError

PATCH = Path(__file__).resolve().parent.parent / "lib" / "word-count.patch.yml"


def on_notification(notification):
    event = notification.payload.get("event", {})
    if event.get("type") == "tool/result":
        print("result:", "".join(block["text"] for block in event["data"]["message"]["content"]))


def run_turn(args):
    # With no `dsh` on PATH, the SDK starts the one that pip installed with it.
    with DeepSeekHarness(dsh_bin=shutil.which("dsh"), dsh_home=args.home, patches=(str(PATCH),)) as harness:
        session = harness.resume_session(args.resume) if args.resume else harness.start_session()
        return session.run(args.task, on_notification=on_notification)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task")
    parser.add_argument("--home", required=True, help="a folder for this program's profiles and sessions")
    parser.add_argument("--resume", metavar="SESSION_ID")
    args = parser.parse_args()

    try:
        result = run_turn(args)
    except JsonRpcError as error:
        print(f"DSH refused: {error.message}", file=sys.stderr)
        sys.exit(2)
    print(f"session: {result.session_id}")
    if result.finish_reason != "completed":
        sys.exit(f"the turn did not complete: {result.finish_reason}")
    print(f"answer: {result.final_response}")


if __name__ == "__main__":
    main()
