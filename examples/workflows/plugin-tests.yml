# Tests a DSH plugin on every push, with no API key. Linted with actionlint; it has not run on GitHub.
# Copy it to .github/workflows/, and set the repository variables DSH_KIT_REPOSITORY (the owner/name
# that holds your copy of dsh-kit) and DSH_KIT_REF (the commit or tag to use).
name: Plugin tests

on:
  push:
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v6
        with:
          path: plugin
          persist-credentials: false
      - uses: actions/checkout@v6
        with:
          repository: ${{ vars.DSH_KIT_REPOSITORY }}
          ref: ${{ vars.DSH_KIT_REF }}
          path: dsh-kit
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - name: Install and build the plugin
        working-directory: plugin
        run: |
          npm ci
          npm run build --if-present

      - name: Run its scenarios
        uses: ./dsh-kit
        with:
          command: test
          working-directory: plugin
          args: --junit=../reports/scenarios.xml
      - name: Install and boot it as its users will
        uses: ./dsh-kit
        with:
          command: check
          # A column for each, in the job's summary.
          dsh: |
            0.1.0-rc.8
            0.2.1-rc.2
          working-directory: plugin
          args: |
            .
            --json=../reports/check.json

      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: dsh-kit-reports
          path: reports
