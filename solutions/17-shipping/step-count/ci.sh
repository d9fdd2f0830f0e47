#!/usr/bin/env bash
# All that CI does, so that you can do the same before you push.
set -eu
cd "$(dirname "$0")"

dsh-kit test steps.dsh.yaml
node build.mjs
dsh-kit check . --no-browser
