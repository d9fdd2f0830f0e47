import { call } from '../../support/trials/desk.ts'
import { inTurn } from '../../support/trials/trials.ts'
import { AGENT, type Answer, ask, define, type Listed, listed, run, runnerTrial as trial, verdict } from './runner.ts'

const source = 'packages/extensions/cordis-host-runner/README.md'

const EMPTY = 'return () => {}'

/** A plugin with one tool, which answers with `says` and its argument. */
const withTool = (name: string, says: string): string => `return { inject: ['tools'], apply(ctx) {
  harness.registerTool(ctx, harness.defineTool({
    name: '${name}', description: 'Tells.', parameters: { port: { type: 'string', required: true } },
    output: { schema: { type: 'string' }, render: (_args, text) => [{ type: 'text', text }] },
    execute: ({ port }) => '${says} ' + port,
  }))
} }`

export default [
  trial({
    id: 'plugins/dynamic-life',
    claim:
      'A plugin that is defined in a session gives its tool only while it runs. Stopped, it can run again; removed, it cannot.',
    source,
    given: { first: 'stop' },
    async act(desk, { first }) {
      const plugin = await define(desk, withTool('tide', 'High at'))
      const works = async (): Promise<boolean> =>
        (await desk.told(call('tide', { port: 'Hull' })))[0] === 'High at Hull'
      const steps: unknown[] = [await works()]
      for (const method of ['run', first, 'stop', 'run', 'undefine', 'run']) {
        const answer = await ask(desk, method, AGENT, plugin.pluginId, plugin.packageId, 'run')
        const { status = 'gone' } = (await listed(desk, plugin))?.latestRun ?? {}
        steps.push(`${verdict(answer)} ${status} ${await works()}`)
      }
      return { steps }
    },
    expected: {
      steps: [
        false,
        'ok running true',
        'ok stopped false',
        'not-running stopped false',
        'ok running true',
        'ok gone false',
        'plugin-missing gone false',
      ],
    },
    control: { why: 'It is run twice before it is stopped.', given: { first: 'run' }, mustFail: ['steps'] },
  }),

  trial({
    id: 'plugins/dynamic-versions',
    claim:
      'Another version of a running plugin starts only as an update, and replaces it. After a failed update the last good one is still current.',
    source,
    given: { third: 'throw new Error("Broken.")' },
    async act(desk, { third }) {
      const one = await define(desk, withTool('ebb', 'One'))
      const plugin = { kind: 'existing', pluginId: one.pluginId }
      const two = await define(desk, withTool('ebb', 'Two'), { plugin, name: ' Second ', purpose: ' Ebbs. ' })
      const three = await define(desk, third, { plugin })
      const number = (id?: string): number => [one, two, three].findIndex(({ packageId }) => packageId === id) + 1
      const modes = [await run(desk, one, 'update'), await run(desk, one), await run(desk, one, 'update')]
      modes.push(await run(desk, two), await run(desk, { ...two, packageId: 'none' }), await run(desk, two, 'update'))
      const told = await desk.told(call('ebb', { port: 'Hull' }))
      const failed = await run(desk, three, 'update')
      const views = [
        await listed(desk, one),
        (await ask<Listed[]>(desk, 'snapshot', AGENT))[0],
        (await ask<Listed[]>(desk, 'listPlugins', AGENT))[0],
      ]
      const stored = await ask<Record<string, unknown>>(desk, 'inspectPackage', AGENT, one.pluginId, three.packageId)
      return {
        modes: modes.map(verdict),
        told,
        failed: [verdict(failed), failed.message],
        views: views.map((view) => ({
          current: number(view?.currentPackageId),
          next: number(view?.nextPackageId),
          status: view?.latestRun?.status,
          second: { ...view?.packages[1], packageId: number(view?.packages[1]?.packageId as string) },
        })),
        stored: [stored.name, stored.purpose, stored.code],
      }
    },
    expected: {
      modes: ['invalid-mode', 'ok', 'invalid-mode', 'invalid-mode', 'package-missing', 'ok'],
      told: ['Two Hull'],
      failed: ['host-half-failed', 'Broken.'],
      views: Array.from({ length: 3 }, () => ({
        current: 2,
        next: 3,
        status: 'failed',
        second: { packageId: 2, name: 'Second', purpose: 'Ebbs.', hasHostHalf: true, hasClientHalf: false },
      })),
      stored: ['Tide', 'Tells.', { host: 'throw new Error("Broken.")' }],
    },
    control: { why: 'The update is sound.', given: { third: EMPTY }, mustFail: ['failed', 'views'] },
  }),

  trial({
    id: 'plugins/dynamic-definitions',
    claim:
      'A definition needs a name, a purpose, code that parses and a prefix of 3 to 6 small letters. Code that gives no plugin does not start, and one that lacks a service waits.',
    source,
    given: { longest: 'abcdef' },
    async act(desk, { longest }) {
      const prefixes = ['ab', 'abc', longest, 'abcdefg', 'Abc'].map((idPrefix) => ({
        plugin: { kind: 'new', idPrefix },
      }))
      const faults = [{ name: ' ' }, { purpose: ' ' }, { code: {} }, { code: { host: '(' } }, { code: { client: '(' } }]
      const taken = (all: object[]): Promise<boolean[]> =>
        inTurn(all, async (fields) => 'pluginId' in (await define(desk, EMPTY, fields)))
      const codes = ['', 'return {}', 'return () => { throw new Error() }', "return { inject: ['teapot'], apply() {} }"]
      const starts = await inTurn(codes, async (code) => run(desk, await define(desk, code)))
      return {
        prefixes: await taken(prefixes),
        faults: await taken(faults),
        starts: starts.map(verdict),
        waits: starts.at(-1)?.waitingFor,
      }
    },
    expected: {
      prefixes: [false, true, true, false, false],
      faults: Array(5).fill(false),
      starts: [...Array(3).fill('host-half-failed'), 'ok'],
      waits: ['teapot'],
    },
    control: { why: 'The prefix has a digit.', given: { longest: 'abcde1' }, mustFail: ['prefixes'] },
  }),

  trial({
    id: 'plugins/dynamic-owner',
    claim: "No other session can see, run, stop, extend or remove a session's own plugin.",
    source,
    given: { isStranger: true },
    async act(desk, { isStranger }) {
      const plugin = await define(desk, EMPTY)
      const { pluginId, packageId } = plugin
      await run(desk, plugin)
      const other = isStranger ? desk.neighbour() : desk
      const seen = (await ask<Listed[]>(other, 'listPlugins', AGENT)).length
      const extended = 'packageId' in (await define(other, EMPTY, { plugin: { kind: 'existing', pluginId } }))
      const answers = await inTurn(['run', 'stop', 'undefine'], (method) =>
        ask(other, method, AGENT, pluginId, packageId, 'run'),
      )
      const { wasRunning } = await ask(desk, 'undefine', AGENT, pluginId)
      return { seen, extended, answers: answers.map(verdict), wasRunning }
    },
    expected: { seen: 0, extended: false, answers: Array(3).fill('plugin-missing'), wasRunning: true },
    control: { why: 'The owner asks.', given: { isStranger: false }, mustFail: ['seen', 'extended', 'answers'] },
  }),

  trial({
    id: 'plugins/dynamic-approval',
    claim:
      'A plugin with code for the page runs nothing until the user approves that request. The approval covers later versions only if they say so.',
    source,
    given: { always: false },
    async act(desk, { always }) {
      const code = { host: EMPTY, client: 'return function page() {}' }
      const one = await define(desk, undefined, { code })
      const { pluginId } = one
      const two = await define(desk, undefined, { code, plugin: { kind: 'existing', pluginId } })
      const states: string[] = []
      const look = async (): Promise<string | undefined> => {
        const { latestRun, activeRun } = (await listed(desk, one)) ?? {}
        states.push(`${latestRun?.status} ${activeRun ? 'on' : 'off'}`)
        return latestRun?.approvalRequestId
      }
      const approve = ({ packageId }: Answer, request?: string): Promise<Answer> =>
        ask(desk, 'runHostHalf', AGENT, pluginId, packageId, 'run', request, always)
      await run(desk, one)
      const declined = await look()
      const twice = verdict(await run(desk, one))
      await ask(desk, 'resolveRequestRun', declined, { ok: false, reason: 'rejected' })
      await look()
      await run(desk, one)
      const request = await look()
      const wrong = [(await approve(one, declined)).ok, (await approve(two, request)).ok]
      const { pluginRunId } = await approve(one, request)
      await look()
      const page = (await ask(desk, 'getClientCode', AGENT, pluginId, pluginRunId)).code
      const settled = await inTurn(['stale', pluginRunId, pluginRunId], (id) =>
        ask(desk, 'resolveRequestRun', request, { ok: true, pluginRunId: id }),
      )
      await look()
      const later = [(await run(desk, two, 'update')).status]
      await ask(desk, 'stop', AGENT, pluginId)
      later.push((await run(desk, one)).status)
      return { states, twice, wrong, page, settled: settled.map(({ accepted }) => accepted), later }
    },
    expected: {
      states: ['awaiting-approval off', 'rejected off', 'awaiting-approval off', 'client-pending on', 'running on'],
      twice: 'transition-in-flight',
      wrong: [false, false],
      page: 'return function page() {}',
      settled: [false, true, false],
      later: ['awaiting-approval', 'starting'],
    },
    control: { why: 'Later versions are approved too.', given: { always: true }, mustFail: ['later'] },
  }),

  trial({
    id: 'plugins/dynamic-handlers',
    claim:
      "A page reaches a plugin's handlers only in the current run. A handler's error comes back with a code, and the model is told of it once.",
    source,
    given: { fails: 'throw new Error("Aground.")' },
    async act(desk, { fails }) {
      const plugin = await define(
        desk,
        `harness.handle('echo', (value) => ({ value })); harness.handle('gone', () => 1)()
        harness.handle('fail', () => { ${fails} }); ${EMPTY}`,
      )
      const old = await run(desk, plugin)
      const current = await run(desk, plugin)
      const invoke = (method: string, { pluginRunId } = current): Promise<Answer> =>
        ask(desk, 'invoke', plugin.pluginId, pluginRunId, method, [1, { at: null }, 'x', true])
      const answers = await inTurn(['echo', 'gone', 'fail', 'fail'], invoke)
      answers.push(await invoke('echo', old))
      await ask(desk, 'stopFromPanel', AGENT, plugin.pluginId)
      answers.push(await invoke('echo'))
      await desk.play()
      const texts = desk.dsh.model.requests.at(-1)?.messages.map(({ text }) => text) ?? []
      const count = (words: string): number => texts.filter((text) => text.includes(words)).length
      return {
        value: answers[0]?.value,
        answers: answers.map(verdict),
        told: [count('Aground.'), count('user stopped')],
      }
    },
    expected: {
      value: { value: [1, { at: null }, 'x', true] },
      answers: ['ok', 'method-not-found', 'handler-error', 'handler-error', 'stale-run', 'plugin-not-running'],
      told: [1, 1],
    },
    control: { why: 'No handler throws.', given: { fails: 'return 1' }, mustFail: ['answers', 'told'] },
  }),
]
