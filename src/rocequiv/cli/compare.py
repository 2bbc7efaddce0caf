"""`rocequiv compare`"""

import argparse
import sys

from rocequiv.cli.arguments import given_settings
from rocequiv.cli.comparing import compare_runs
from rocequiv.cli.conclusion import of_a_study


def main(arguments: argparse.Namespace) -> int:
    for message in compare_runs(arguments.runs, given_settings(arguments), arguments.output):
        print(message, file=sys.stderr)
    print(of_a_study(arguments.output))
    return 0
