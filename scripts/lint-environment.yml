name: raydepth-lint
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang 22.* # For its own headers, which clang-tidy needs.
  - clang-tools 22.*
  - mypy >=1.11
  - python >=3.12 # mypy reads only the syntax of the Python that it runs on.
  - numpy >=2
  - ruff >=0.8
