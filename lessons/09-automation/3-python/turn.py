"""Runs one DSH turn. Exits 0 if the turn completed, 1 if it did not, 2 if DSH refused a request."""

import argparse
import shutil
import sys
from pathlib import Path

from deepseek_harness import DeepSeekHarness
from deepseek_harness.errors import JsonRpcError

PATCH = Path(__file__).resolve().parent.parent / "lib" / "word-count.patch.yml"


def on_notification(notification):
    # TODO 2: for each tool/result event, print "result: " and its text. Then pass this function to run().
    pass


def run_turn(args):
    # With no `dsh` on PATH, the SDK starts the one that pip installed with it.
    # TODO 1: give it the home that --home names, and PATCH.
    with DeepSeekHarness(dsh_bin=shutil.which("dsh")) as harness:
        # TODO 3: with --resume, continue that session.
        session = harness.start_session()
        return session.run(args.task)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task")
    parser.add_argument("--home", required=True, help="a folder for this program's profiles and sessions")
    parser.add_argument("--resume", metavar="SESSION_ID")
    args = parser.parse_args()

    # TODO 5: if DSH refuses a request, print "DSH refused: " and its message on stderr, and exit 2.
    result = run_turn(args)
    print(f"session: {result.session_id}")
    # TODO 4: unless the turn completed, print its finish_reason on stderr, and exit 1.
    print(f"answer: {result.final_response}")


if __name__ == "__main__":
    main()
