import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import { until } from 'dsh-kit'
import { call, type Desk } from '../../support/trials/desk.ts'
import { actInside, INSIDE, inside } from '../../support/trials/inside.ts'
import { LEFT_OVER, leftOver, storageTrial as trial } from './boot.ts'

const source = 'packages/spill/spill-policy/README.md'
const TIME_TO_SWEEP_MS = 10_000
const LONG = `<${'😀'.repeat(30_000)}>`
const pathIn = (told = ''): string => /stored at: (\S+)\. /.exec(told)?.[1] ?? ''

/** Gives the desk's session tools of these names, which answer with the text. */
function offer(desk: Desk, names: string[], text: string): Promise<void> {
  return inside(
    desk,
    ({ agent }, given) => {
      for (const name of given.names)
        agent.ctx.tools.register({
          name,
          description: 'Answers at length.',
          parameters: { type: 'object', properties: {} },
          output: { schema: { type: 'string' }, render: () => [{ type: 'text', text: given.text }] },
          execute: async () => '',
        })
    },
    { names, text },
  )
}

export default [
  trial({
    id: 'storage/spill-files',
    claim: 'Each stored text is a new private file in a folder of its session, whatever name is suggested for it.',
    source: 'packages/spill/spill-local/README.md',
    given: { owners: ['one', 'one', '../two'] },
    act: actInside(async ({ services, files }, { owners }) => {
      const saved = []
      for (const sessionId of owners) {
        const source = { kind: 'tool', toolName: 'look', callId: 'call', label: 'result' }
        const request = { owner: { sessionId }, source, suggestedName: '../a~.txt', content: 'é' }
        saved.push(await services.spillStore.saveText(request as never))
      }
      const paths = saved.map(({ locator }) => String(locator))
      const above = (path = '', steps = 0): string =>
        path
          .split('/')
          .slice(0, -steps || undefined)
          .join('/')
      return {
        distinct: [0, 1, 2].map((steps) => new Set(paths.map((path) => above(path, steps))).size),
        name: paths[0]
          ?.split('/')
          .at(-1)
          ?.replace(/^[0-9a-f]{12}-/, '<random>-'),
        stored: [files.readFileSync(above(paths[0]), 'utf8'), saved[0]?.bytes],
        modes: [0, 1, 2].map((steps) => files.statSync(above(paths[0], steps)).mode.toString(8).slice(-3)),
      }
    }),
    expected: {
      distinct: [3, 2, 1],
      name: '<random>-..~002Fa~007E.txt',
      stored: ['é', 2],
      modes: ['600', '700', '700'],
    },
    control: { why: 'One session owns them all.', given: { owners: ['one', 'one', 'one'] }, mustFail: ['distinct'] },
  }),

  trial({
    id: 'storage/spill-adds-up',
    claim:
      'A long result is cut between characters into its two ends, and the bytes said to be omitted are exactly the rest.',
    source,
    given: { text: LONG },
    async act(desk, { text }) {
      await offer(desk, ['long'], text)
      const [told = ''] = await desk.told(call('long'))
      const shown = Buffer.byteLength(told.match(/[<>😀]/gu)?.join('') ?? '')
      return {
        sum: shown + Number(/Omitted (\d+) bytes/.exec(told)?.[1] ?? 0),
        isWhole: told.isWellFormed() && !told.includes('\uFFFD'),
        ends: told.match(/[<>]/g),
        // Whole thousands, since the notice takes as much of the budget as its path is long.
        shown: Math.ceil(shown / 1000),
        stored: pathIn(told) && readFileSync(pathIn(told), 'utf8') === LONG,
      }
    },
    expected: (line) => ({
      sum: 120_002,
      isWhole: true,
      ends: ['<', '>'],
      shown: line.pick({ '0.2': 100, '0.1': 50 }),
      stored: true,
    }),
    control: { why: 'The result is short.', given: { text: '<😀>' }, mustFail: ['sum', 'shown', 'stored'] },
  }),

  trial({
    id: 'storage/spill-spares',
    claim: 'A long result stays whole if it is that of `read`, or if it cannot be stored.',
    source,
    given: { tool: 'read', isBlocked: true },
    async act(desk, { tool, isBlocked }) {
      await offer(desk, [tool, 'long'], LONG)
      const [read, stored] = await desk.told(call(tool), call('long'))
      const folder = dirname(pathIn(stored))
      if (folder === '.') throw new Error('no long result was stored')
      renameSync(folder, `${folder}-away`)
      if (isBlocked) writeFileSync(folder, '')
      const [unstored] = await desk.told(call('long'))
      rmSync(folder, { recursive: true })
      return { read: read === LONG, unstored: unstored === LONG }
    },
    expected: { read: true, unstored: true },
    control: {
      why: 'It is another tool, and the store works.',
      given: { tool: 'other', isBlocked: false },
      mustFail: ['read', 'unstored'],
    },
  }),

  trial({
    id: 'storage/spill-cleanup',
    claim:
      'At its start DSH removes stored results that are over 30 days old, and nothing else in the temporary folder.',
    source: 'packages/spill/spill-local/README.md',
    needs: ['spill-cleanup'],
    async act({ dsh }) {
      const isGone = (name: string): boolean => !existsSync(leftOver(dsh, name))
      const isSwept = (): boolean => isGone('dsh-spill-zzzzzz') && isGone('dsh-spill-aaaaaa/session-000000000001/stale')
      const swept = await until('the sweep', isSwept, TIME_TO_SWEEP_MS).catch(() => false)
      return { swept, removed: Object.keys(LEFT_OVER).filter(isGone) }
    },
    expected: {
      swept: true,
      removed: ['dsh-spill-aaaaaa/session-000000000001/stale', 'dsh-spill-zzzzzz/session-000000000001/stale'],
    },
    control: {
      why: 'Results are kept for 28 days.',
      setup: { patches: [INSIDE, [{ id: 'spill-local', config: { cleanupPeriodDays: 28 } }]] },
      mustFail: ['removed'],
    },
  }),
]
