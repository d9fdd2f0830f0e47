# Finished. It expects dsh-kit among the devDependencies. The kit's own checks have not run it on GitHub.
name: Test
on: [push, pull_request]
permissions: { contents: read }
jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v6
        with: { persist-credentials: false }
      - uses: actions/setup-node@v6
        with: { node-version: 24 }
      - run: npm ci --legacy-peer-deps
      - run: npm exec --call 'bash ci.sh'
