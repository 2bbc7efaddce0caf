"""`rocequiv pack`"""

import argparse

from rocequiv.deposit.packing import pack


def main(arguments: argparse.Namespace) -> int:
    with_inputs = not arguments.no_inputs
    print(
        *pack(arguments.results, arguments.output, with_inputs=with_inputs, licence=arguments.license),
        sep="\n",
    )
    return 0
