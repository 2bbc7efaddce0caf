from .conclusions import findings as findings
from .page import write_report as write_report
