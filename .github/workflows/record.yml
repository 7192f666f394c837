name: Replay the recorded prompts

on:
  schedule:
    - cron: "17 4 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  record:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Allow the namespace that cuts the agents off from the network
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - name: Fail if the newest agents load anything else
        run: make record | tee changed.txt
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: changed-rows
          path: changed.txt
