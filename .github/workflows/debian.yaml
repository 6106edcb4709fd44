# From a bare system, so that a dependency that is not declared shows.
name: debian

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        release: [12, 13]
    container:
      image: debian:${{ matrix.release }}
      options: --init --shm-size 1g
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends python3 ca-certificates git
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$PWD" && .ci/run
