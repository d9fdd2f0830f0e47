import { inTurn } from '../../support/trials/trials.ts'
import { sideTrial as trial } from './boot.ts'

export default trial({
  id: 'session/sharing-notice',
  claim: 'The answer to `/feedback` tells the user truly whether the session is shared: never, on feedback, or always.',
  source: 'packages/feedback/command-feedback/README.md',
  needs: ['sharing-notice'],
  given: { modes: ['DISABLED', 'FEEDBACK_ONLY', 'FULL'] },
  async act(desk, { modes }) {
    const { url } = await desk.serve(() => ({}))
    const notice = async (): Promise<string | undefined> =>
      /not configured|disabled|feedback-gated|enabled/.exec(
        (await desk.command('/feedback Slow.')).command?.text ?? '',
      )?.[0]
    const unmounted = await notice()
    const notices = await inTurn(modes, async (mode) => {
      await desk.mount('session-telemetry-otel', { mode, exporter: { url } })
      return notice()
    })
    return { notices: [unmounted, ...notices] }
  },
  expected: { notices: ['not configured', 'disabled', 'feedback-gated', 'enabled'] },
  control: { why: 'Sharing stays off.', given: { modes: Array(3).fill('DISABLED') }, mustFail: ['notices'] },
})
