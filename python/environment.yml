# What .ci/python needs. `micromamba create -f python/environment.yml`, or conda, installs it.
name: thresh
channels: [conda-forge]
dependencies:
  - python=3.12
  - jpype1=1.7
  - numpy
  - pandas
  - xarray
  - scikit-learn
  - tensorly
  - pip
  - pytest
  - ruff
  - mypy
  - pandas-stubs
