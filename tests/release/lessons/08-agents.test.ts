import { proveExercise, proveLesson } from '../../support/lessons.ts'

proveExercise('08-agents', { failsAt: ['delegate/answer', 'colleague/hired', 'stop/deep'] })

proveLesson('08-agents', {
  wrong: [
    {
      name: 'forks the parent',
      edits: { 'delegate.ts': ["'spawn'", "'fork'"] },
      failsAt: 'delegate/isolated',
      says: '"spawn" starts empty',
    },
    {
      name: 'leaves the child to work on after a cancel',
      edits: { 'delegate.ts': [/signal\.addEventListener.*/, ''] },
      failsAt: 'delegate/cancelled',
      says: 'only the start',
    },
    {
      name: 'cancels the agent with no authority',
      edits: {
        'stop.ts': [
          "ctx.subagents.interrupt(SessionId(id), { kind: 'ancestor', agent })",
          "ctx.get('agents')?.get(SessionId(id))?.cancel({ kind: 'parent' })",
        ],
      },
      failsAt: 'stop/stranger',
      says: 'who is asking',
    },
    {
      name: 'has the answer delivered twice',
      edits: { 'delegate.ts': ["'caller'", "'parent'"] },
      failsAt: 'delegate/quiet',
      says: "Use 'caller'",
    },
    {
      name: 'hires a child whose answer nobody gets',
      edits: { 'colleague.ts': ["delivery: 'parent'", "delivery: 'caller'"] },
      failsAt: 'colleague/hired',
      says: 'Nobody awaits',
    },
  ],
})
