"""Pool all analyses of a study into its tables."""

from functools import partial

from rocequiv.jobs import skipped
from rocequiv.jobs.job import Job
from rocequiv.results import Results
from rocequiv.store.work import published_name
from rocequiv.study.comparable import check_directions, join_same_data
from rocequiv.study.members import LeftOut, Member
from rocequiv.study.writing import write_study


def run(job: Job) -> None:
    # These roles have one file for each analysis. scores.bin leads to the files of the role `columns`.
    by_role = [files for role, files in job.inputs.items() if files and role != "columns"]
    members, left_out = [], []
    for index, planned in enumerate(job.settings["analyses"]):
        paths = [files[index] for files in by_role]
        if reason := skipped.reason_in(paths):
            left_out.append(LeftOut(planned["name"], planned["dataset"], reason))
            continue
        named = {published_name(path): path for path in paths}
        member = Member(
            name=planned["name"],
            dataset=planned["dataset"],
            open=partial(Results, named, planned["settings"]),
            varied=planned["varied"],
            sources=planned["sources"],
            report=planned["report"],
            part=planned["part"],
        )
        members.append(member)
    notes = join_same_data(members)
    notes += check_directions(members, may_differ_if_declared=True)
    write_study(members, job.settings, job.output, left_out=left_out, notes=notes)
