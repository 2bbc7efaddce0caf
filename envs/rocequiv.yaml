# The environment of the rules under --sdm conda, and one that Snakemake itself can run in:
#   conda env create --file envs/rocequiv.yaml --name rocequiv && conda activate rocequiv && pip install .
# The versions are those of requirements/dev.lock. pip installs what conda-forge lacks in that version.
channels:
  - conda-forge
dependencies:
  - python=3.11
  - jinja2=3.1.6
  - lazy-loader=0.6
  - markupsafe=3.0.4
  - matplotlib-base=3.11.2
  - numpy=2.4.6
  - openpyxl=3.1.5
  - packaging=25.0
  - psutil=7.2.2
  - rich=15.0.0
  - scikit-learn=1.9.1
  - scipy=1.17.1
  - typing_extensions=4.16.0
  - xopen=2.1.0
  - pip
  - pip:
      - chardet==7.8.0
      - clevercsv==0.8.5
      - fonttools==4.69.1
      - loky==3.7.0
      - pandas==3.1.2
      - pillow==13.0.0
      - pyarrow==27.0.0
      - pydantic==2.14.4
      - pyreadstat==1.3.9
      - python-calamine==0.11.0
      - pyyaml==6.0.5
      - rocrate==0.16.0
      - snakemake[reports]==9.27.2
      - threadpoolctl==3.8.0
