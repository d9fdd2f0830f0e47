// Guards and results of the API with methods such as `session.list`.
import { callTool, until } from 'dsh-kit'
import { hold } from '../../support/automation/model.ts'
import { ofType } from '../../support/core/events.ts'
import type { Data } from '../../support/trials/plugin-desk.ts'
import { inTurn } from '../../support/trials/trials.ts'
import { png } from '../attachments/pictures.ts'
import { appTrial as trial, extendedTrial } from './boot.ts'
import { type Client, codeOf, wordsIn } from './client.ts'

const source = 'packages/host/apiproxy/README.md'
const needs = ['web' as const, 'web-api-proxy' as const]

export default [
  trial({
    id: 'web/child-written-to',
    claim:
      "The page can stop a background child and write to it through its own parent alone, and not through the child's own queue. The child has its parent's preset.",
    source,
    needs,
    given: { isStranger: true },
    async act(client, { isStranger }) {
      const other = isStranger ? await client.neighbour('other').open() : client
      const heard: string[] = []
      await client.open()
      client.dsh.model.script(({ messages, tools }) => {
        const said = messages.flatMap(({ role, text }) => (role === 'user' && text.match(/^Word \w+/)) || [])
        if (said[0] === 'Word parent')
          return messages.some(({ calls }) => calls?.length)
            ? 'Noted.'
            : callTool('subagent', { description: 'Help', prompt: 'Word child' })
        heard.push(`${said.join()} ${tools.some(({ name }) => name === 'todo_write')}`)
        return heard.length > 1 ? 'Noted.' : { text: 'Working', hang: true }
      })
      const noticed = (count: number): Promise<unknown> =>
        until('the notice', async () => {
          const messages = ofType(await client.events(), 'user/message')
          return messages.filter(({ data }) => data.source.kind === 'subagent-settled').length >= count
        }).then(() => client.idle())
      await client.say('Word parent.')
      await until('the child', () => heard.length)
      const [{ id, activity }] = (await client.ask<Data>(['subagent.list', { parentSessionId: client.sessionId }]))
        .entries
      const through = ({ sessionId }: Client, method: string, more: object = {}): Promise<string> =>
        codeOf(
          client.ask([
            `subagent.${method}`,
            { parentSessionId: sessionId, childSessionId: id, mode: 'continuable', ...more },
          ]),
        )
      const direct = [
        await codeOf(client.on(id).session('cancel')),
        await codeOf(client.on(id).session('updateQueue', { itemId: 'any', action: { kind: 'remove' } })),
      ]
      const stops = [await through(other, 'interrupt'), await through(client, 'interrupt')]
      await noticed(1)
      const content = [{ type: 'text', text: 'Word again' }]
      const writes = [
        await through(client, 'prompt', { content, clientTimeZone: 'Mars/Olympus' }),
        await through(other, 'prompt', { content }),
        await through(client, 'prompt', { content }),
      ]
      await noticed(2)
      const { agentPreset }: Data = (await client.on(id).summary()) ?? {}
      return { child: [activity, agentPreset], direct, stops, writes, heard }
    },
    expected: {
      child: ['running', 'standard'],
      direct: ['agent-busy', 'agent-busy'],
      stops: ['subagent-unauthorized', 'ok'],
      writes: ['invalid-time-zone', 'subagent-not-found', 'ok'],
      heard: ['Word child true', 'Word child,Word again true'],
    },
    control: { why: 'All goes through the parent.', given: { isStranger: false }, mustFail: ['stops', 'writes'] },
  }),

  trial({
    id: 'web/fork-takes-whole-turns',
    claim:
      'A fork within a finished turn takes all of that turn, and what was set after it. One within the running turn is refused, and one at no place leaves that turn out.',
    source,
    needs,
    given: { turn: 1 },
    async act(client, { turn }) {
      await (await client.open()).say('Word one.')
      await client.session('rename', { title: 'Tides' })
      const held = hold('Held.')
      client.script(held.reply)
      await client.prompt('Word two.')
      try {
        await until('the second request', () => client.requests.length > 1)
        const starts = ofType(await client.events(), 'turn/start').map(({ seq }) => seq)
        const forks = await inTurn([starts[0], undefined, 1_000_000], (atSeq) => client.fork({ atSeq }))
        return {
          forks: await inTurn(forks, async (fork) => [
            wordsIn(await fork.events()),
            (await fork.projections()).values.title,
          ]),
          running: await codeOf(client.fork({ atSeq: starts[turn] })),
        }
      } finally {
        held.release()
        await client.idle()
      }
    },
    expected: { forks: Array(3).fill([['one'], 'Tides']), running: 'fork-unavailable' },
    control: { why: 'The fork is in the finished turn.', given: { turn: 0 }, mustFail: ['running'] },
  }),

  trial({
    id: 'web/goal-calls',
    claim:
      "The page can set, pause, edit, resume, complete and clear a session's goal, each time by its latest revision.",
    source,
    needs,
    given: { behind: 1 },
    async act(client, { behind }) {
      const { sessionId } = await client.open()
      const held = hold('Held.')
      client.script(held.reply)
      // While a turn is held, the goal starts no round.
      await client.prompt('Word one.')
      await until('the first request', () => client.requests.length)
      const steps = {
        create: { objective: 'Sail', maxGoalRounds: 2 },
        pause: {},
        edit: { objective: 'Row', maxGoalRounds: 3 },
        resume: {},
      }
      let ref: Data = {}
      const change = async (method: string, fields: object = {}): Promise<string> => {
        ;({ ref = ref } = await client.ask<Data>([`goal.${method}`, { sessionId, ref, ...fields }]))
        const { goal } = ((await client.projections()).values.goal ?? {}) as Data
        return goal ? `${goal.revision} ${goal.phase} ${goal.objective} ${goal.maxGoalRounds}` : 'none'
      }
      try {
        const states = await inTurn(Object.entries(steps), ([method, fields]) => change(method, fields))
        const stale = await change('pause', { ref: { ...ref, revision: ref.revision - behind } }).catch(
          ({ fault }) => fault.details.goalCode,
        )
        return { states: [...states, await change('complete'), await change('clear')], stale }
      } finally {
        held.release()
        await client.idle()
      }
    },
    expected: {
      states: ['1 active Sail 2', '2 paused Sail 2', '3 paused Row 3', '4 active Row 3', '5 complete Row 3', 'none'],
      stale: 'GOAL_STALE_REVISION',
    },
    control: { why: 'No revision is stale.', given: { behind: 0 }, mustFail: ['stale'] },
  }),

  extendedTrial({
    id: 'web/model-fits-session',
    claim:
      'A chosen effort is sent, and becomes the default for new sessions. A session that holds images, which keep their places in a prompt, cannot change to a model that does not see.',
    source,
    needs,
    given: { widths: [1, 2] },
    async act(client, { widths }) {
      const stock = client.line.adapters[client.line.stockWire].selection
      const images = widths.map((width) => ({
        type: 'image',
        mediaType: 'image/png',
        data: png(width, 1).toString('base64'),
      }))
      await client.open()
      try {
        await client.session('selectModel', { ...stock, reasoningEffort: 'low' })
        await client.prompt('', { content: images.toSpliced(1, 0, { type: 'text', text: 'Or?' } as never) })
        const [prompt] = ofType(await client.idle(), 'user/message').filter(({ data }) => data.source.kind === 'user')
        const { current } = await (await client.neighbour('new').open()).session<Data>('models')
        return {
          efforts: [client.requests[0]?.params.reasoning_effort, current.reasoningEffort],
          parts: prompt?.data.content.map(({ text, attachment }: Data) => text ?? attachment.width),
          blind: await codeOf(client.session('selectModel', { ...stock, model: 'blind' })),
        }
      } finally {
        await client.session('selectModel', stock)
      }
    },
    expected: { efforts: ['low', 'low'], parts: [1, 'Or?', 2], blind: 'model-unavailable' },
    control: { why: 'The prompt has no image.', given: { widths: [] }, mustFail: ['parts', 'blind'] },
  }),
]
