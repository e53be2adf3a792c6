name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    runs-on: ubuntu-24.04
    container: debian:12 # whose compilers, linters and Mesa the tests were made with
    timeout-minutes: 45
    steps:
      - name: Install git, without which the checkout has no repository
        run: |
          apt-get update -qq
          apt-get install -qq --no-install-recommends ca-certificates git
          git config --system safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v4
      - name: Install micromamba, for .NET, ruff and a newer glslang
        uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
          generate-run-shell: false
      - run: .ci/run
