import { randomUUID } from 'node:crypto'
import { callTool, until } from 'dsh-kit'
import { appTrial as trial } from './boot.ts'
import { type Client, codeOf, spelt } from './client.ts'
import type { Frame } from './sockets.ts'

const source = 'packages/api/session-controller/README.md'

function control(parent: Client, { sessionId: childSessionId }: Client, text?: string): Promise<string> {
  const address = { parentSessionId: parent.sessionId, childSessionId, mode: 'continuable' }
  if (!text) return codeOf(parent.ask(['subagents/interruptByParent', address], ['subagent.interrupt', address]))
  const message = { ...address, content: [{ type: 'text', text }] }
  const request = { ...message, requestId: randomUUID(), delivery: 'queue' }
  return codeOf(parent.ask(['subagents/prompt', { request }], ['subagent.prompt', message]))
}

const goalOf = async (client: Client): Promise<Frame | undefined> =>
  ((await client.projections()).values.goal as { goal: Frame } | null)?.goal

export default [
  trial({
    id: 'web/subagent-control',
    claim:
      'The user can interrupt a subagent and send it a message through its own parent, and through no other session. It cannot be cancelled as an ordinary session.',
    source,
    given: { isStranger: true },
    async act(client, { isStranger }) {
      await client.open()
      const other = isStranger ? await client.neighbour('other').open() : client
      const calls = [callTool('subagent', { description: 'Help', prompt: 'Child task' })]
      const heard: { session?: string; text: string }[] = []
      client.dsh.model.script(({ messages, session }) => {
        const text = messages.flatMap((message) => (message.role === 'user' ? message.text : [])).join()
        if (text.includes('Word one.')) return calls.pop() ?? 'Noted.'
        heard.push({ session, text })
        return heard.length === 1 ? { text: 'Rising', hang: true } : 'Noted.'
      })
      await client.say('Word one.')
      await until('the child', () => heard.length)
      const summary = (await client.list()).find(({ parentSessionId }) => parentSessionId === client.sessionId)
      const child = client.on(String(summary?.sessionId))
      const refused = [
        await codeOf(child.session('cancel')),
        await control(other, child),
        await control(other, child, 'Word theirs.'),
      ]
      const taken = [await control(client, child)]
      const reports = async (): Promise<number> =>
        (await client.idle()).filter(({ type }) => type === 'turn/end').length - 1
      await until('the report', reports)
      taken.push(await control(client, child, 'Word mine.'))
      await until('the second report', async () => (await reports()) > 1)
      return { running: summary?.running, refused, taken, heard: heard.at(-1)?.text.match(/Word \w+/g) }
    },
    expected: (line) => ({
      running: true,
      refused: [
        spelt(line, 'session/agent-busy', 'agent-busy'),
        spelt(line, 'subagent/unauthorized'),
        spelt(line, 'subagent/unauthorized', 'subagent-not-found'),
      ],
      taken: ['ok', 'ok'],
      heard: ['Word mine'],
    }),
    control: { why: 'The parent makes every call.', given: { isStranger: false }, mustFail: ['refused'] },
  }),

  trial({
    id: 'web/goal-controls',
    claim:
      'A page can create a goal with a limit of rounds, and edit, pause, resume, complete and clear it, each only from its latest revision.',
    source: 'packages/goal/goal/README.md',
    given: { edit: { objective: 'Moor' } as object },
    async act(client, { edit }) {
      const { sessionId } = await client.open()
      client.dsh.model.script(() => ({ text: 'Rising', hang: true }))
      const call = (method: string, from?: Frame, request?: object): Promise<string> => {
        const ref = from && { id: from.id, revision: from.revision }
        const older = { sessionId, ref, ...request }
        return codeOf(client.ask([`goal.${method}`, older], [`goals/${method}`, { agentId: sessionId, ref, request }]))
      }
      const steps = { edit, pause: undefined, resume: undefined, complete: undefined, clear: undefined }
      try {
        await call('create', undefined, { objective: 'Sail', maxGoalRounds: 3 })
        const first = await goalOf(client)
        const states = [first]
        await call('edit', first, { maxGoalRounds: 5 })
        const stale = (await call('pause', first)) !== 'ok'
        for (const [method, request] of Object.entries(steps)) {
          await call(method, await goalOf(client), request)
          states.push(await goalOf(client))
        }
        return { stale, states: states.map((goal) => goal && `${goal.objective} ${goal.maxGoalRounds} ${goal.phase}`) }
      } finally {
        await client.session('cancel').then(() => client.idle())
      }
    },
    expected: {
      stale: true,
      states: ['Sail 3 active', 'Moor 5 active', 'Moor 5 paused', 'Moor 5 active', 'Moor 5 complete', undefined],
    },
    control: { why: 'The edit is another.', given: { edit: { objective: 'Row' } }, mustFail: ['states'] },
  }),
]
