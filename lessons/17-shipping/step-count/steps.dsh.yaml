name: step_count counts the steps so far
profile: bare
plugins: [./src/index.ts]
task: How far are we?
model:
  - tool: step_count
  - tool: step_count
  - text: Two steps in.
# TODO (part 3): this passes whatever the tool answers. Expect the `result` of each call.
expect:
  calls: [step_count, step_count]
