from ._base.errors import InputError as InputError
from .choice import bundle as bundle
from .choice import rank as rank
from .clustering import Clustering as Clustering
from .clustering import cluster as cluster
from .equivalence import Comparison as Comparison
from .equivalence import RocTestResult as RocTestResult
from .equivalence import compare as compare
from .equivalence import roc_test as roc_test
from .equivalence import roc_test_unpaired as roc_test_unpaired
from .inputs.words import word_units as word_units
from .measures import score as score
from .roc import Confusion as Confusion
from .roc import RocCurve as RocCurve
from .roc import rate as rate
from .roc import roc_curve as roc_curve

__version__: str
