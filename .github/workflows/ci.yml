name: CI
on: [push, pull_request]
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      # The oldest supported compiler, which is also the one that the compile errors are recorded with.
      - run: rustup toolchain install 1.100 --component rustfmt,clippy && rustup default 1.100
      - run: bash .ci/run
