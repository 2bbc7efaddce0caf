"""`rocequiv compare`"""

import argparse
import sys

from rocequiv.cli.arguments import given_settings
from rocequiv.cli.comparing import compare_runs
from rocequiv.cli.conclusion import of_a_study
from rocequiv.settings import resolve


def main(arguments: argparse.Namespace) -> int:
    for line in compare_runs(arguments.runs, resolve(given_settings(arguments)), arguments.output):
        print(line, file=sys.stderr)
    print(of_a_study(arguments.output))
    return 0
