import { actInside, inside } from '../../support/trials/inside.ts'
import type { Data } from '../../support/trials/plugin-desk.ts'
import { until } from 'dsh-kit'
import { historyText } from '../../support/core/sessions.ts'
import { libraryTrial } from '../model/boot.ts'
import { teamTrial as trial } from '../questions/boot.ts'
import { childIn, delegate, Family } from './family.ts'

const source = 'packages/subagent/subagent/README.md'

export default [
  trial({
    id: 'subagents/inherits-and-is-timed',
    claim:
      "A child has its parent's token cap, folder and the next depth. It is shown with its label and the time of its own turns, without those that it was forked from.",
    source,
    given: { maxTokens: 432 },
    async act(desk, { maxTokens }) {
      const family = new Family(desk, () => ({ text: 'Finished.', delayMs: 5 }))
      const seen = await inside(
        desk,
        async ({ services, agent, load, eventsOf }, cap) => {
          const { createUserMessage }: Data = await load('llm' as never)
          const { subagents, agents, sessionProjections } = services as Data
          const { cwd } = agent.session.header
          const { agent: parent, dispose } = await agents.create({
            sessionId: `${agent.id}-parent`,
            meta: { cwd, delegationDepth: 4 },
            agentOptions: { ...agent.options, maxTokens: cap },
          })
          parent.followup(createUserMessage({ content: [{ type: 'text', text: 'Go.' }], source: { kind: 'user' } }))
          await parent.whenIdle()
          const request = { parent, prompt: [{ type: 'text', text: 'Child: a' }] }
          const spec = { provider: 'fork', label: 'survey', request, signal: new AbortController().signal }
          const ended = Promise.withResolvers<Data>()
          let session: Data = {}
          let isActive = false
          const shown = (): Data => sessionProjections.snapshot(session).values
          parent.ctx.on('subagent/end', ended.resolve)
          parent.ctx.on('subagent/start', ({ id }: Data) => {
            const child = agents.get(id)
            session = child.session
            child.ctx.on('agent/turn-stopping', () => {
              const { since, through } = shown().subagentTiming.active
              isActive = through > since
            })
          })
          await (subagents.startActivation?.({ ...spec, delivery: 'parent' }) ?? subagents.startContinuable(spec))
          const { provider, local, lastAssistantMessage } = await ended.promise
          await parent.whenIdle()
          const last = (wanted: string): number =>
            eventsOf(session as never).findLast(({ type }) => type === wanted)?.time ?? 0
          const { subagent, subagentTiming } = shown()
          const { header } = session
          await dispose()
          return {
            header: [header.origin, header.delegationDepth, header.cwd === cwd],
            end: [provider, local, lastAssistantMessage],
            identity: [subagent.mode, subagent.label],
            timing: [
              isActive,
              subagentTiming.settledMs === last('turn/end') - last('turn/start'),
              'active' in subagentTiming,
            ],
            completed: subagentTiming.lastTurnCompleted,
          }
        },
        maxTokens,
      )
      return { ...seen, cap: family.children[0]?.maxTokens }
    },
    expected: (line) => ({
      header: ['subagent', 5, true],
      end: ['fork', true, [{ type: 'text', text: 'Finished.' }]],
      identity: ['continuable', 'survey'],
      timing: [true, true, false],
      completed: line.pick({ '0.2': true, '0.1': null }),
      cap: 432,
    }),
    control: { why: "The parent's cap is another.", given: { maxTokens: 9 }, mustFail: ['cap'] },
  }),

  trial({
    id: 'subagents/who-may-do-what',
    claim:
      "A child's id is never used twice. No agent interrupts itself, a stranger cannot end a child, and a message to an unknown child says so. Ending one child spares the other.",
    source,
    given: { isSelf: true },
    async act(desk, { isSelf }) {
      desk.dsh.model.script(({ messages }) =>
        messages[0]?.text.startsWith('Child') ? { text: 'Working', hang: true } : 'Done.',
      )
      const neighbour = desk.neighbour()
      await neighbour.command('/idle')
      return inside(
        desk,
        async ({ services, agent, outcome }, given) => {
          const { subagents, agents } = services as Data
          const { signal } = new AbortController()
          const content = [{ type: 'text', text: 'Child: b' }]
          const start = (childId: string): unknown => {
            const spec = {
              provider: 'spawn',
              label: `${childId.at(-1)} job`,
              childId,
              request: { parent: agent, prompt: content },
              signal,
            }
            return subagents.startActivation?.({ ...spec, delivery: 'parent' }) ?? subagents.startContinuable(spec)
          }
          const end = (by: unknown, id: string): unknown =>
            subagents.drainChildren?.(by, [id]) ?? subagents.drainContinuableChildren(by, [id])
          const send = (to: string): unknown =>
            (subagents.sendMessage ?? subagents.followup).call(subagents, agent, to, content, {
              signal,
              source: { kind: 'user' },
            })
          const [first, second] = [`${agent.id}-a`, `${agent.id}-b`]
          await start(first)
          await start(second)
          const stranger = agents.get(given.stranger)
          const refusals = [
            await outcome(() => start(second)),
            await outcome(() => subagents.interrupt(given.isSelf ? agent.id : 'none', { kind: 'ancestor', agent })),
            await outcome(() => subagents.interrupt(first, { kind: 'ancestor', agent: stranger })),
            await outcome(() => end(stranger, first)),
            await outcome(() => send('nobody')),
            await outcome(() => subagents.listDescendants(agent.id, AbortSignal.abort())),
          ]
          await end(agent, first)
          const listed = (await subagents.listDescendants(agent.id)).map(
            ({ label, activity }: Data) => `${label} ${activity}`,
          )
          const stored = await outcome(() => start(first))
          await end(agent, second)
          await agent.whenIdle()
          return { refusals, listed, stored }
        },
        { isSelf, stranger: neighbour.sessionId },
      )
    },
    expected: {
      refusals: ['DUPLICATE_CHILD', ...Array(3).fill('UNAUTHORIZED'), 'NOT_RESUMABLE', 'CANCELLED'],
      listed: ['a job inactive', 'b job running'],
      stored: 'DUPLICATE_CHILD',
    },
    control: { why: 'The interrupt is for an unknown agent.', given: { isSelf: false }, mustFail: ['refusals'] },
  }),

  trial({
    id: 'subagents/declined-task',
    claim: 'A child whose task a plugin rejects is reported as having declined it, and calls no model.',
    source,
    given: { banned: 'Child: a' },
    async act(desk, { banned }) {
      const family = new Family(desk, () => 'Finished.')
      await inside(
        desk,
        ({ services, agent }, text) => {
          agent.ctx.on('subagent/start', ({ id }) => {
            services.agents
              .get(id)
              ?.ctx.on('agent/pre-step', async ({ messages }, next) =>
                JSON.stringify(messages).includes(text) ? { kind: 'reject' } : next(),
              )
          })
          return null
        },
        banned,
      )
      await family.play(delegate('a'))
      const told = await until(
        'a notice',
        () => /Background subagent \S+ (\w+)/.exec(historyText(family.parent.at(-1)) ?? '')?.[1],
      )
      await desk.command('/idle')
      return { told, requests: family.children.length }
    },
    expected: { told: 'declined', requests: 0 },
    control: { why: 'Another task is banned.', given: { banned: 'kraken' }, mustFail: ['told', 'requests'] },
  }),

  trial({
    id: 'subagents/prompt-refusals',
    claim:
      "The user's message to a child is refused, each with its code, for a bad request or time zone, a closed parent, an unknown child or a cancel. A sound one keeps its time zone.",
    source,
    needs: ['subagent-activations'],
    given: { zone: 'Nowhere/Land' },
    async act(desk, { zone }) {
      const family = new Family(desk, () => 'Finished.')
      await family.play(delegate('a'))
      await family.notices(1)
      const seen = await inside(
        desk,
        async ({ ctx, services, agent, outcome }, given) => {
          const { subagents } = services as Data
          const sound = {
            parentSessionId: agent.id,
            childSessionId: given.child,
            mode: 'continuable',
            delivery: 'steer',
          }
          const send = (more: object, signal = new AbortController().signal): Promise<string> =>
            outcome(() =>
              subagents.prompt({ ...sound, requestId: 'a', content: [{ type: 'text', text: 'Hi.' }], ...more }, signal),
            )
          const sources: unknown[] = []
          const leave = ctx.on(
            'agent/inbox/inserted',
            ({ agent: { id }, message }) => void (id === given.child && sources.push(message.source)),
          )
          const codes = [
            await send({ delivery: 'now' }),
            await send({ childSessionId: '' }),
            await send({ clientTimeZone: given.zone }),
            await send({ parentSessionId: 'nobody' }),
            await send({ childSessionId: 'nobody' }),
            await send({}, AbortSignal.abort()),
            await outcome(() => subagents.interruptByParent(given.child, agent.id, 'one-shot')),
            await send({ clientTimeZone: 'Europe/Paris' }),
          ]
          leave()
          await subagents.waitForChildren(agent)
          return { codes, sources }
        },
        { zone, child: childIn(family.parent.at(-1)) },
      )
      return { ...seen, depth: /current (\d), maximum (\d)/.exec(historyText(family.children[0]) ?? '')?.slice(1) }
    },
    expected: {
      codes: [
        'gateway/bad-request',
        'gateway/bad-request',
        'subagent/invalid-time-zone',
        'subagent/parent-unavailable',
        'subagent/not-resumable',
        'gateway/cancelled',
        'gateway/bad-request',
        'ok',
      ],
      sources: [{ kind: 'user', rpcId: 'a', clientTimeZone: 'Europe/Paris' }],
      depth: ['1', '1'],
    },
    control: { why: 'The zone exists.', given: { zone: 'UTC' }, mustFail: ['codes', 'sources'] },
  }),

  libraryTrial({
    id: 'subagents/damaged-descriptor',
    claim:
      "A child's stored descriptor is read whole, with its persona and tool filter. One with an unknown or ill-typed field is refused, and one of a later version is not read.",
    source,
    given: { toolFilter: {} },
    act: actInside(async ({ load, outcome }, { toolFilter }: { toolFilter: object }) => {
      const { foldSubagentDescriptor, SUBAGENT_DESCRIPTOR_VERSION: version }: Data = await load('subagent' as never)
      const route = { agentProvider: 'one', agentModel: 'small' }
      const sound = {
        version,
        mode: 'continuable',
        provider: 'spawn',
        label: 'a',
        ...route,
        persona: 'Look.',
        toolFilter: { allow: ['a'], deny: ['b'] },
      }
      const read = (more: object): Data =>
        foldSubagentDescriptor([{ type: 'subagent/descriptor', data: { ...sound, ...more } }])
      const faults = [
        ...['provider', 'label', 'agentModel', 'persona', 'mode', 'colour'].map((key) => ({ [key]: 1 })),
        { version: '1' },
        { mode: 'one-shot' },
        ...[toolFilter, [], { allow: 'a' }, { deny: [1] }, { allow: [], only: [] }].map((filter) => ({
          toolFilter: filter,
        })),
      ]
      return {
        whole: { ...read({}), version: read({}).version === version },
        later: read({ version: version + 1 }),
        faults: await Promise.all(faults.map((fault) => outcome(() => read(fault), /descriptor/))),
      }
    }),
    expected: {
      whole: {
        version: true,
        mode: 'continuable',
        provider: 'spawn',
        label: 'a',
        agentProvider: 'one',
        agentModel: 'small',
        persona: 'Look.',
        toolFilter: { allow: ['a'], deny: ['b'] },
      },
      later: null,
      faults: Array(13).fill('descriptor'),
    },
    control: { why: 'The filter names a list.', given: { toolFilter: { deny: [] } }, mustFail: ['faults'] },
  }),
]
