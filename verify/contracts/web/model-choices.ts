import { showImage } from './attachments.ts'
import { extendedTrial as trial } from './boot.ts'
import { type Client, codeOf, spelt } from './client.ts'
import { openMinimal } from './session-details.ts'
import type { Frame } from './sockets.ts'

const source = 'packages/api/session-controller/README.md'

/** The effort that the page is shown for the session's next turn. */
async function effortShown(client: Client): Promise<unknown> {
  type Catalog = { current?: Frame }
  const catalog = await client.ask<Catalog>(
    ['session.models', { sessionId: client.sessionId }],
    ['session/modelCatalog'],
  )
  const chosen = (await client.projections()).values.modelSelection as { next: Frame | null } | undefined
  return (catalog.current ?? chosen?.next)?.reasoningEffort
}

export default trial({
  id: 'web/model-effort',
  claim: {
    '0.2':
      'A chosen effort is shown and is sent in every later turn. A default that a `--patch` has set stays. An unknown effort or model is refused.',
    '0.1':
      'A chosen effort is shown, is sent in every later turn, and becomes the default of new sessions. An unknown effort is refused, as is a blind model once the session has an image.',
  },
  source,
  given: { effort: 'max' },
  async act(client, { effort }) {
    const stock = client.line.adapters[client.line.stockWire].selection
    const choose = (fields: object): Promise<{ selected: Frame }> =>
      client.session('selectModel', { ...stock, ...fields })
    await showImage(await openMinimal(client)).then(() => client.idle())
    const fresh = await openMinimal(client.neighbour('fresh'))
    const refused = [
      await codeOf(choose({ reasoningEffort: 'unknown' })),
      await codeOf(choose({ model: client.line.pick({ '0.2': 'unknown', '0.1': 'blind' }) })),
    ]
    const { selected } = await choose({ reasoningEffort: effort })
    try {
      const shown = [selected.reasoningEffort, await effortShown(client)]
      await client.say('Word one.', 'Word two.')
      await fresh.say('Word one.')
      shown.push(await effortShown(client))
      const sent = client.requests.map(({ params }) => /effort":"(\w+)/.exec(JSON.stringify(params))?.[1])
      return { refused, shown, sent }
    } finally {
      // The other trials rely on the default.
      await choose({})
    }
  },
  expected: (line) => ({
    refused: Array(2).fill(spelt(line, 'session/model-unavailable', 'model-unavailable')),
    shown: ['max', 'max', 'max'],
    sent: ['high', 'max', 'max', line.pick({ '0.2': 'high', '0.1': 'max' })],
  }),
  control: { why: 'Another effort is chosen.', given: { effort: 'low' }, mustFail: ['shown', 'sent'] },
})
