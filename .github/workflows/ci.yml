name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    # Debian, because its packages are the servers and the browser that .ci/run installs.
    container: debian:bookworm
    timeout-minutes: 30
    steps:
      - run: apt-get update -q && apt-get install -qy --no-install-recommends git ca-certificates default-jdk-headless maven procps
      - uses: actions/checkout@v4
      - run: bash .ci/run
