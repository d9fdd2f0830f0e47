# Finished. A scenario can give a command in place of a task.
name: /tide answers with no model
profile: bare
rows: [commands]
plugins: [./tides]
command: /tide Cork
expect:
  final: 'High tide at Cork: 07:40'
