import { ofType } from '../../support/core/events.ts'
import { teamTrial as trial } from '../questions/boot.ts'

export default [
  trial({
    id: 'commands/attached-picture',
    claim:
      'A picture sent with `/plan <message>` joins that message. With `/plan off` or `/goal clear` it is refused, not dropped.',
    source: 'packages/interaction/commands/README.md',
    given: { first: '/plan off' },
    async act(desk, { first }) {
      desk.script([])
      const seen = []
      for (const line of [first, '/goal clear', '/plan Look']) {
        const run = await desk.command(`/attach ${line}`)
        const sent = ofType(run.events, 'user/message').filter(({ data }) => data.source.kind === 'user')
        seen.push([
          JSON.parse(run.final),
          ...sent.flatMap(({ data }) => data.content.map(({ type }: { type: string }) => type)),
        ])
      }
      return { seen }
    },
    expected: { seen: [['error'], ['error'], ['success', 'image', 'text']] },
    control: { why: 'The first has a message.', given: { first: '/plan on' }, mustFail: ['seen'] },
  }),
]
