# The environment for training. gensim has no wheel for Python 3.14, so it comes from conda-forge.
#   conda env create --file environment.yml && conda activate nomokg-training && pip install ".[train]"
name: nomokg-training
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.14
  - gensim>=4.4.0
  - pip
