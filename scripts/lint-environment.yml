name: raydepth-lint
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang 21.* # For its own headers, which clang-tidy needs.
  - clang-tools 21.*
  - mypy >=1.11
  - numpy >=2
  - ruff >=0.8
