from .run import latex_table as latex_table
from .run import write_latex as write_latex
