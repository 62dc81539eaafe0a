name: raydepth-lint
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang 22.* # For its own headers, which clang-tidy needs.
  - clang-tools 22.*
  - mypy >=1.11
  - numpy >=2
  - ruff >=0.8
