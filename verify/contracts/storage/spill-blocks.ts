import { readFileSync } from 'node:fs'
import { call } from '../../support/trials/desk.ts'
import { actInside, inside } from '../../support/trials/inside.ts'
import { storageTrial as trial } from './boot.ts'

export default [
  trial({
    id: 'storage/spill-blocks',
    claim:
      'A long result of several blocks keeps its first and last ones in order, in two halves of one budget. The stored text has them all.',
    source: 'packages/spill/spill-policy/README.md',
    given: { length: 200_000 },
    async act(desk, { length }) {
      const texts = ['<1>', '{'.repeat(9000), '<2>', '^'.repeat(length), '<3>', '|'.repeat(length), '<4>']
      texts.push('}'.repeat(9000), '<5>')
      await inside(
        desk,
        ({ agent }, all) =>
          void agent.ctx.tools.register({
            name: 'long',
            description: 'Answers at length.',
            parameters: { type: 'object', properties: {} },
            output: { schema: { type: 'string' }, render: () => all.map((text) => ({ type: 'text', text })) },
            execute: async () => '',
          }),
        texts,
      )
      const [told = ''] = await desk.told(call('long'))
      const path = /stored at: (\S+)\. /.exec(told)?.[1]
      return {
        kept: told.match(/<\d>/g)?.join(''),
        // Whole thousands, since the notice takes as much of the budget as its path is long.
        halves: [/[{^]/g, /[|}]/g].map((half) => Math.ceil((told.match(half)?.length ?? 0) / 1000)),
        stored: path && readFileSync(path, 'utf8') === texts.join(''),
      }
    },
    expected: {
      kept: '<1><2><4><5>',
      halves: [25, 25],
      stored: true,
    },
    control: { why: 'The result is short.', given: { length: 1 }, mustFail: ['kept', 'halves', 'stored'] },
  }),

  trial({
    id: 'storage/spill-names',
    claim: 'A stored text gets a name of plain characters even if none is suggested, or only dots.',
    source: 'packages/spill/spill-local/README.md',
    given: { names: ['', '.', '..', 'é b', 'A-z_0.9'] },
    act: actInside(async ({ services }, { names }) => {
      const source = { kind: 'tool', toolName: 'look', callId: 'call', label: 'result' }
      const saved = await Promise.all(
        names.map((suggestedName) =>
          services.spillStore.saveText({ owner: { sessionId: 'named' }, source, suggestedName, content: '' } as never),
        ),
      )
      return { names: saved.map(({ locator }) => String(locator).replace(/^.*\/[0-9a-f]{12}-/, '')) }
    }),
    expected: { names: ['~', '~002E', '~002E~002E', '~00E9~0020b', 'A-z_0.9'] },
    control: { why: 'A plain name is suggested.', given: { names: ['a'] }, mustFail: ['names'] },
  }),
]
