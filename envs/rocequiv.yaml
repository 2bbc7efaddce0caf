# The environment of the rules under --sdm conda, and one that Snakemake itself can run in:
#   conda env create --file envs/rocequiv.yaml --name rocequiv && conda activate rocequiv && pip install .
channels:
  - conda-forge
dependencies:
  - python=3.11
  - filelock=4.2.0
  - jinja2=3.1.6
  - matplotlib-base=3.11.2
  - numpy=2.4.6
  - openpyxl=3.1.5
  - pandas=3.0.6
  - psutil
  - pydantic=2.14.1
  - pyyaml=6.0.3
  - rich=15.0.0
  - scikit-learn=1.9.1
  - scipy=1.17.1
  - threadpoolctl=3.7.0
  - xopen=2.1.0
  - lazy_loader=0.6
  - pip
  - pip:
      - chardet==7.8.0  # conda-forge has only older ones of these
      - clevercsv==0.8.5
      - loky==3.7.0
      - pyarrow
      - snakemake[reports]==9.27.2  # conda-forge does not carry it
