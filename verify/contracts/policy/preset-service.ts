import { actInside } from '../../support/trials/inside.ts'
import type { Data } from '../../support/trials/plugin-desk.ts'
import { shellTrial as trial } from '../shell/boot.ts'

const source = 'packages/interaction/permission-presets/README.md'

export default [
  trial({
    id: 'policy/preset-from-settings',
    claim:
      "A session's preset is the one that its settings match, else `custom`. One that brings settings along keeps them, and gets only those that it lacks.",
    source,
    given: { mode: 'read-only' },
    act: actInside(async ({ ctx, eventsOf, outcome }, { mode }) => {
      const fiber = await ctx.inject(['sessions', 'permissionPresets'], () => {})
      const { permissionPresets: presets, sessions }: Data = fiber.ctx
      // The service that has `catalog` takes a session, and the older one its events.
      const current = (session: Data): string => presets.current('catalog' in presets ? session : session.events)
      const logged = (session: Data): string =>
        eventsOf(session)
          .flatMap(({ data }) => Object.values(data))
          .join(' ')
      const seeded = (...events: [string, object][]): Data =>
        sessions.create(undefined, { seed: events.map(([type, data], seq) => ({ type, data, seq, time: 1 })) })
      const half = seeded(['sandbox/mode', { mode }])
      const whole = seeded(['sandbox/mode', { mode }], ['approval/policy', { policy: 'ask' }])
      const pinned = [half, whole].map(logged)
      const named = [half, whole].map(current)
      presets.set(half, 'workspace-write')
      named.push(current(half))
      half.append('approval/policy', { policy: 'never' })
      named.push(current(half))
      const unknown = await outcome(() => presets.set(half, 'custom'), /unknown preset/)
      const option = presets.optionOf('custom').value
      await fiber.dispose()
      return { pinned, named, unknown, option }
    }),
    expected: {
      pinned: ['read-only never', 'read-only ask read-only'],
      named: ['custom', 'read-only', 'workspace-write', 'custom'],
      unknown: 'unknown preset',
      option: 'custom',
    },
    control: { why: 'The mode is another.', given: { mode: 'danger-full-access' }, mustFail: ['pinned', 'named'] },
  }),

  trial({
    id: 'policy/auto-preset',
    claim:
      'The preset `auto` is there only while one plugin provides and admits it, never as a default. Without it, a session that had it does not open.',
    source,
    needs: ['auto-preset'],
    given: { isRefusing: true },
    act: actInside(async ({ ctx, services, eventsOf, outcome }, { isRefusing }) => {
      // The sessions end with this fiber: an open one with `auto` would keep another preset service from loading.
      const fiber = await ctx.inject(['sessions'], () => {})
      const [{ permissionPresets: presets }, { sessions }, events]: Data[] = [services, fiber.ctx, ctx]
      const session = sessions.create()
      let [changes, refuses] = [0, isRefusing]
      const stop = events.on('permission-presets/catalog-changed', () => void changes++)
      const words = /unknown preset|already registered|cannot restore|not now/
      const choose = (): Promise<string> => outcome(() => presets.set(session, 'auto'), words)
      const reopen = (): Promise<string> =>
        outcome(() => sessions.create(undefined, { seed: eventsOf(session) }), words)
      const chosen = [await choose()]
      const withdraw = presets.registerAuto(() => {
        if (refuses) throw new Error('not now')
      })
      chosen.push(await outcome(() => presets.registerAuto(() => {}), words), await choose(), presets.current(session))
      refuses = false
      chosen.push(await choose(), presets.current(session))
      const { options, defaultOptions } = presets.catalog()
      const offered = [options, defaultOptions].map((all) => all.some(({ value }: Data) => value === 'auto'))
      const spec = presets.resolve('auto')
      const reopened = [await reopen()]
      refuses = true
      reopened.push(await reopen())
      await withdraw()
      reopened.push(await reopen())
      stop()
      await fiber.dispose()
      return { chosen, offered, spec, reopened, changes }
    }),
    expected: {
      chosen: ['unknown preset', 'already registered', 'not now', 'danger-full-access', 'ok', 'auto'],
      offered: [true, false],
      spec: { sandbox: 'danger-full-access', approval: 'ask' },
      reopened: ['ok', 'not now', 'cannot restore'],
      changes: 2,
    },
    control: { why: 'The plugin admits it at once.', given: { isRefusing: false }, mustFail: ['chosen'] },
  }),

  trial({
    id: 'policy/approval-asks-nobody',
    claim: 'A request that is already cancelled, or comes after its turn has ended, reaches no answerer.',
    source: 'packages/interaction/user-approval/README.md',
    given: { isAborted: true },
    act: actInside(async ({ services: { approval }, agent, outcome }, { isAborted }) => {
      let asked = 0
      agent.ctx.on('approval/request', async () => (asked++, 'allowed-once'))
      const request = (signal?: AbortSignal): Promise<string> => approval.request({ agent, toolName: 'look', signal })
      agent.session.append('approval/policy', { policy: 'ask' })
      agent.session.append('turn/start', { turn: 1 })
      const answers = [await request(), await request(isAborted ? AbortSignal.abort() : undefined)]
      agent.session.append('turn/end', { turn: 1, reason: { kind: 'completed' } })
      answers.push(await outcome(request, /outside an open turn/))
      return { answers, asked }
    }),
    expected: { answers: ['allowed-once', 'cancelled', 'outside an open turn'], asked: 1 },
    control: { why: 'Nothing is cancelled.', given: { isAborted: false }, mustFail: ['answers', 'asked'] },
  }),
]
