import { archiveTrial as trial, goOn, historyOf } from './boot.ts'
import { OldLog } from './old-log.ts'
import { said } from './old-payloads.ts'

export default trial({
  id: 'session/waiting-messages-resume',
  claim:
    'Messages that waited for the next step when a process died reach the model after a resume, in their order, without one that had been taken back.',
  source: 'packages/core/agent/README.md',
  given: { removedCount: 1 },
  async act(desk, { removedCount }) {
    const log = new OldLog().task('One.').answer('Uno.')
    const splice = (fields: object): number => log.log('agent/inbox/spliced', { target: 'next-step', ...fields })
    splice({ start: 0, inserted: [said('Left.'), said('Wrong.')] })
    splice({ start: 1, removedCount, inserted: [said('Right.')], outcome: 'canceled' })
    log.store(desk.dsh, { id: 'waiting', cwd: desk.path })
    return { history: historyOf(await goOn(desk, 'waiting')) }
  },
  expected: { history: ['user: One.', 'assistant: Uno.', 'user: Left.', 'user: Right.'] },
  control: { why: 'None was taken back.', given: { removedCount: 0 }, mustFail: ['history'] },
})
