from .page import write_report as write_report
from .plain_text import findings as findings
