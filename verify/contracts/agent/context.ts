import type { Run } from 'dsh-kit'
import { historyText } from '../../support/core/sessions.ts'
import { commandTrial as trial } from '../commands/boot.ts'

const copiesIn = ({ requests }: Run): number => historyText(requests[0])?.match(/Approval policy: ask/g)?.length ?? 0

export default [
  trial({
    id: 'agent/context-kept-in-view',
    claim:
      'The model has one copy of the runtime context: it is not repeated on reopening, and is sent again once compacted away.',
    source: 'packages/core/agent-loop/README.md',
    given: { line: '/compact' },
    async act(desk, { line }) {
      await desk.play([], 'Old news. '.repeat(500))
      await desk.reopen()
      const reopened = await desk.play()
      desk.dsh.model.script({ replies: ['Done.'], side: { compaction: 'The gist.' } })
      await desk.command(line)
      const compacted = await desk.play()
      return {
        reopened: copiesIn(reopened),
        compacted: [copiesIn(compacted), historyText(compacted.requests[0])?.includes('Old news')],
      }
    },
    expected: { reopened: 1, compacted: [1, false] },
    control: { why: 'Nothing is compacted.', given: { line: '/compact now' }, mustFail: ['compacted'] },
  }),
]
