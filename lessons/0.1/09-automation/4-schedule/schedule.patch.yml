# TODO 1: replace the empty list with an entry that inserts the package @deepseek-ai/dsh-schedule as the row "schedule".
[]
