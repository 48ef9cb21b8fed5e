# A tag such as v0.2.0 makes a release and publishes the page. A run by hand only builds and tests.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # Zig links against glibc 2.17, whatever the runner has.
          - { name: linux-x86_64, runner: ubuntu-latest, flags: --zig --compatibility manylinux2014 }
          - { name: linux-arm64, runner: ubuntu-24.04-arm, flags: --zig --compatibility manylinux2014 }
          - { name: windows-x86_64, runner: windows-latest, flags: "" }
          - { name: macos-arm64, runner: macos-latest, flags: "" }
          - { name: macos-x86_64, runner: macos-15-intel, flags: "" }
    runs-on: ${{ matrix.runner }}
    env:
      ARCHIVE: betahat-${{ matrix.name }}
      # So that Windows needs no Visual C++ runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: rustup toolchain install stable --profile minimal

      - name: Run the tests
        if: matrix.name == 'linux-x86_64'
        run: cargo test --locked
      - name: Compare with GNU R's recorded output
        if: matrix.name != 'linux-x86_64'
        run: cargo test --locked --test golden

      - name: Build the wheel
        run: |
          pip install "maturin[zig]>=1.9,<2"
          maturin build --release --out dist ${{ matrix.flags }}
      - name: Test the wheel
        run: |
          pip install dist/*.whl -r tests/jupyter/requirements.txt
          python -m unittest discover tests/jupyter

      - name: Make the archive from the wheel's binary, and test it
        run: |
          mkdir "$ARCHIVE"
          python -m zipfile --extract dist/*.whl unpacked
          cp -r unpacked/*.data/scripts/betahat* README.md LICENSE-* src/plot/fonts/OFL.txt docs examples "$ARCHIVE"
          chmod +x "$ARCHIVE"/betahat*
          "$ARCHIVE/betahat" "$ARCHIVE/examples/weighing.R"
          if [ "$RUNNER_OS" = Windows ]; then
            python -m zipfile --create "dist/$ARCHIVE.zip" "$ARCHIVE"
          else
            tar -czf "dist/$ARCHIVE.tar.gz" "$ARCHIVE"
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: release-${{ matrix.name }}
          path: dist

  page:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: rustup toolchain install stable --profile minimal --target wasm32-wasip1
      - run: web/build
      - uses: actions/upload-pages-artifact@v4
        with:
          path: web/dist

  release:
    if: github.ref_type == 'tag' && github.event_name == 'push'
    needs: [build, page]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          pattern: release-*
          merge-multiple: true
      - run: sha256sum betahat* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" betahat* SHA256SUMS --notes "See CHANGELOG.md."
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}

  publish-page:
    needs: release
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v4
