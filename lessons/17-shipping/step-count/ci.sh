#!/usr/bin/env bash
# All that CI does, so that you can do the same before you push.
set -eu
cd "$(dirname "$0")"

# TODO (part 3): run the scenario, build, and check the package.
echo 'Nothing was tested.'
