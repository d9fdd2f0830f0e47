import { proveExercise, proveLesson } from '../../support/lessons.ts'

proveExercise('07-operating', {
  failsAt: ['meter/tokens', 'retries/gives-up', 'compaction/compacts', 'budget/stops', 'scenario/bites'],
})

proveLesson('07-operating', {
  wrong: [
    {
      name: 'misnames the row',
      edits: { 'retries.patch.yml': ['id: llm-deepseek', 'id: llm-retries'] },
      failsAt: 'retries/gives-up',
      says: 'row of the adapter',
    },
    {
      name: 'leaves the retention above the threshold',
      edits: { 'compaction.patch.yml': ['retainTokens: 2000', ''] },
      failsAt: 'compaction/compacts',
      says: 'must be less than the resolved thresholdRatio',
    },
    {
      name: 'charges the whole session to each turn',
      edits: { 'budget.ts': [' || event.data.turn !== turn', ''] },
      failsAt: 'budget/fresh',
      says: 'data.turn',
    },
    {
      name: 'expects only the exit code',
      edits: { 'budget.dsh.yaml': [/ {2}events:[^]*/, ''] },
      failsAt: 'scenario/reason',
      says: 'Many things exit 1',
    },
  ],
})
