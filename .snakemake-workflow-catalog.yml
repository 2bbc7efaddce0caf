usage:
  mandatory-flags:
    desc: Install the package rocequiv beside Snakemake first. These flags keep thousands of small jobs fast.
    flags: --force-use-threads --scheduler greedy
  software-stack-deployment:
    conda: true
  report: true
