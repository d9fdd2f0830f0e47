# Checks the newest DSH against your baseline and your plugin each night.
# Linted with actionlint; it has not run on GitHub.
# Copy it to .github/workflows/, and set the repository variables DSH_KIT_REPOSITORY (the owner/name
# that holds your copy of dsh-kit) and DSH_KIT_REF (the commit or tag to use). Then commit the file that
#   dsh-kit verify --baseline dsh-baseline.yaml --update-baseline
# writes for the DSH that you use today.
name: Newest DSH

on:
  schedule:
    - cron: 17 3 * * *
  workflow_dispatch:

permissions:
  contents: read

jobs:
  verify:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    env:
      # The action saves this folder, with the installed DSH, between runs.
      DSH_KIT_CACHE: ${{ github.workspace }}/dsh-kit-cache
    steps:
      - uses: actions/checkout@v6
        with:
          path: project
          persist-credentials: false
      - uses: actions/checkout@v6
        with:
          repository: ${{ vars.DSH_KIT_REPOSITORY }}
          ref: ${{ vars.DSH_KIT_REF }}
          path: dsh-kit
          persist-credentials: false

      - uses: ./dsh-kit
        with:
          working-directory: project
          # The cache is keyed by the version that this stands for tonight.
          dsh: latest
          args: |
            --require=headless,sdk
            --baseline=dsh-baseline.yaml
            --json=../reports/results.json
            --junit=../reports/junit.xml
            --html=../reports/index.html

      # Delete this step if the project is no plugin; build it first if it needs that.
      - if: ${{ !cancelled() }}
        uses: ./dsh-kit
        with:
          command: check
          working-directory: project
          dsh: 0.2.1-rc.2, latest
          args: |
            .
            --ignore-range
            --html=../reports/plugin.html

      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: dsh-kit-reports
          path: reports
