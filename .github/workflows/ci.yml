---
name: CI

"on":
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
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        # 3.11 gets ansible-core 2.19, and later versions get 2.21.
        python: ["3.11", "3.13"]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - name: Install promtool, which tests the alert rules
        run: sudo apt-get update && sudo apt-get install --yes --no-install-recommends prometheus
      - run: make test
      - run: make test-long

  stock:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Take ansible-operator from the Dockerfile's base image
        run: |
          container=$(docker create "$(sed -n 's/^ARG STOCK_IMAGE=//p' Dockerfile)")
          mkdir "$RUNNER_TEMP/bin"
          docker cp "$container:/usr/local/bin/ansible-operator" "$RUNNER_TEMP/bin"
          echo "$RUNNER_TEMP/bin" >> "$GITHUB_PATH"
      - run: make test-stock
      - run: make test-warm

  pod:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        # The stock image has both runtimes, and the tests use both.
        runtime: [stock, run]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: make image RUNTIME=${{ matrix.runtime }} IMAGE=watchbill:ci
      - name: Start it as the Deployment would
        run: |
          confined=(docker run --rm --read-only --tmpfs /tmp --cap-drop ALL --network none --entrypoint /tini watchbill:ci --)
          "${confined[@]}" watchbill --version
          "${confined[@]}" ansible-playbook --syntax-check watchbill.operator.converge
      - uses: helm/kind-action@v1
        with:
          cluster_name: watchbill
      - run: kind load docker-image --name watchbill watchbill:ci
      - run: make test-pod CONTEXT=kind-watchbill IMAGE=watchbill:ci

  spinnaker:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - uses: helm/kind-action@v1
        with:
          cluster_name: watchbill
      - run: make test-spinnaker CONTEXT=kind-watchbill
