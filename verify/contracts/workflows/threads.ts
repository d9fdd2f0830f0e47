// The engine that runs a workflow in a worker thread, with limits small enough to reach.
import { until } from 'dsh-kit'
import { logged } from '../../support/core/sessions.ts'
import { type Call, call } from '../../support/trials/desk.ts'
import type { PluginDesk } from '../../support/trials/plugin-desk.ts'
import { Family } from '../subagents/family.ts'
import { crewTrial as trial } from '../subagents/reports.ts'

const source = 'packages/workflow/workflow-worker-thread/README.md'
const needs = ['workflow-threads' as const]
const BUSY = 'for (const end = Date.now() + 20_000; Date.now() < end; );'
const META = { name: 'survey', description: 'A survey' }

const workflow = (script: string, meta: object = {}): Call => call('workflow', { script, meta: { ...META, ...meta } })

async function mountEngine(desk: PluginDesk, config: object): Promise<void> {
  await desk.mount('dsh-workflow-worker-thread', config)
  await desk.mount('dsh-tool-workflow')
}

export default [
  trial({
    id: 'workflows/thread-places',
    claim:
      'No more than `maxConcurrentAgents` children work at once, and the others start in order. Each has the model that the script names, and a label of at most 48 characters.',
    source,
    needs,
    given: { maxConcurrentAgents: 2 },
    async act(desk, config) {
      await mountEngine(desk, config)
      const family: Family = new Family(desk, async (task) => {
        // The first child keeps its place until the last has started, so the others take turns in one.
        if (task === 'a') await until('the last child', () => family.children.length === 4)
        if (task === 'b') await until('the first child', () => family.children.length > 1)
        return 'Fine.'
      })
      const script = `await Promise.all([
        agent('Child: a'), agent('Child: b ' + 'x'.repeat(39)), agent('Child: c ' + 'x'.repeat(40)),
        agent('Child: d', { provider: 'deepseek-official', model: 'deepseek-v4-pro' })])`
      const run = await family.play(workflow(script))
      const changes = run.events.filter(({ type }) => type.startsWith('tool-workflow/agent-'))
      const labels = logged(run, 'tool-workflow/agent-start', 'label').map(String).toSorted()
      return {
        order: changes.slice(2, 6).map(({ type, data }) => `${type.split('-').at(-1)} ${data.seq}`),
        labels: labels.map((label) => label.length + label.slice(-1)),
        models: family.children.map(({ model }) => model === 'deepseek-v4-pro'),
      }
    },
    expected: {
      order: ['end 2', 'start 3', 'end 3', 'start 4'],
      labels: ['8a', '48x', '48…', '8d'],
      models: [false, false, false, true],
    },
    control: { why: 'All have a place.', given: { maxConcurrentAgents: 4 }, mustFail: ['order'] },
  }),

  trial({
    id: 'workflows/thread-stuck',
    claim:
      'A script that spins before its first `await` fails after `syncTimeoutMs`. One that spins later is ended `disposeGraceMs` after a cancel.',
    source,
    needs,
    given: { spin: BUSY },
    async act(desk, { spin }) {
      await mountEngine(desk, { syncTimeoutMs: 30 })
      const [early] = await desk.told(workflow(spin || 'throw 1'))
      await mountEngine(desk, { disposeGraceMs: 30 })
      await desk.plugin(
        ['agents'],
        `ctx.on('workflow/log', (_run, words) => {
          note('${desk.sessionId}', words)
          ctx.agents.get('${desk.sessionId}').cancel({ kind: 'user' })
        })`,
      )
      const started = Date.now()
      const run = await desk.turn(workflow(`await null; log('spinning'); ${spin}`))
      return {
        early: early?.match(/timed out/)?.[0],
        late: [desk.noted(), logged(run, 'tool-workflow/run-end', 'stopReason'), Date.now() - started < 20_000],
      }
    },
    expected: { early: 'timed out', late: [['spinning'], ['cancelled'], true] },
    control: { why: 'No script spins.', given: { spin: '' }, mustFail: ['early'] },
  }),

  trial({
    id: 'workflows/thread-inputs',
    claim:
      "A hook refuses options that are not plain JSON or of the wrong type, and an argument of the wrong kind. A workflow's phases need titles, and its script may not declare `meta`.",
    source,
    needs,
    given: {
      odd: '[NaN, 1n, Symbol(), undefined, new Map(), [, 1], Object.assign([], { a: 1 }), { [Symbol()]: 1 }, loop]',
    },
    async act(desk, { odd }) {
      await mountEngine(desk, {})
      const script = `
        const loop = {}; loop.self = loop
        const shared = [0, null]
        const uses = [
          ...${odd}.map((value) => () => agent('a', { teapot: value })),
          ...[[], { label: 1 }, { phase: 1 }, { provider: 1 }, { model: 1 }].map((options) => () => agent('a', options)),
          () => parallel(1), () => parallel([1]), () => pipeline(1, String), () => pipeline([1], 1), () => phase(''), () => log(1),
          () => agent('a', { teapot: [shared, shared] }),
        ]
        return (await Promise.all(uses.map((use) => (async () => use())().then(() => 'ok', (error) => error.code)))).join(' ')`
      const unsound = [workflow('', { phases: [{ title: '' }] }), workflow('', { description: '' })]
      const { calls } = await desk.turn(workflow(script), ...unsound, workflow('export const meta = {}'))
      return {
        codes: calls[0]?.result?.match(/[A-Z]+_[A-Z]+|\bok\b/g),
        refused: calls.slice(1).map(({ code }) => code),
      }
    },
    expected: {
      codes: [...Array(20).fill('INVALID_ARGUMENT'), 'UNSUPPORTED_OPTION'],
      refused: ['META_INVALID', 'META_INVALID', 'SCRIPT_PARSE'],
    },
    control: { why: 'The values are plain.', given: { odd: '[0, 1, 2, 3, 4, 5, 6, 7, 8]' }, mustFail: ['codes'] },
  }),
]
