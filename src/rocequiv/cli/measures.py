"""`rocequiv measures`"""

import argparse

from rocequiv.measures.catalogue import catalogue_text


def main(_: argparse.Namespace) -> int:
    print(catalogue_text().rstrip())
    return 0
