from .pooling import pooled_test as pooled_test
from .results import Study as Study
