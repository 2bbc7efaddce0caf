from rocequiv.jobs.skipped import reason_in as reason_in
