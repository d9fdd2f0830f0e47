import { readFileSync } from 'node:fs'
import { call } from '../../support/trials/desk.ts'
import { actInside, inside } from '../../support/trials/inside.ts'
import type { Data } from '../../support/trials/plugin-desk.ts'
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

  trial({
    id: 'storage/spill-obeys-hooks',
    claim:
      'What is stored of a long result is the text as `tools/post-execute` listeners left it. Their context is kept, and a result that they block stays blocked.',
    source: 'packages/spill/spill-policy/README.md',
    given: { letter: 'y' },
    act: actInside(async ({ ctx, services, agent, files }, { letter }) => {
      const [{ tools }, events]: Data[] = [services, ctx]
      const blocks = (text: string): { type: 'text'; text: string }[] => [{ type: 'text', text }]
      agent.ctx.tools.register({
        name: 'long',
        description: 'Answers at length.',
        parameters: { type: 'object', properties: {} },
        output: { schema: { type: 'string' }, render: () => blocks('x'.repeat(60_000)) },
        execute: async () => '',
      })
      const run = (decision: object): Promise<Data> => {
        const stop = events.on('tools/post-execute', async () => decision)
        return tools
          .execute({ callId: 'long', name: 'long', arguments: {}, agent, signal: new AbortController().signal })
          .finally(stop)
      }
      const hint = { id: 'hint', role: 'user', source: { kind: 'lookout' }, content: blocks('Mind the shoal.') }
      const changed = await run({ kind: 'accept', content: blocks(letter.repeat(60_000)), additionalContexts: [hint] })
      const blocked = await run({ kind: 'block', feedback: blocks('No.') })
      const path = /stored at: (\S+)\. /.exec(changed.content[0].text)?.[1]
      return {
        stored: path && [...new Set(files.readFileSync(path, 'utf8'))],
        context: changed.additionalContexts?.map(({ id }: Data) => id),
        blocked: [blocked.isError, blocked.content],
      }
    }),
    expected: { stored: ['y'], context: ['hint'], blocked: [true, [{ type: 'text', text: 'No.' }]] },
    control: { why: 'The listener changes nothing.', given: { letter: 'x' }, mustFail: ['stored'] },
  }),
]
