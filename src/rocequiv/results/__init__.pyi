from .run import Results as Results
