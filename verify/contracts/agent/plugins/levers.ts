// Uses an agent's API from inside a tool call, and listens to the events of its loop.
import { setTimeout } from 'node:timers/promises'
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import { SessionId } from '@deepseek-ai/dsh-session'
import type { ToolRunContext } from '@deepseek-ai/dsh-tools'
import { codeOf } from '../../../support/core/outcomes.ts'
import { note } from '../../../support/core/plugins/note.ts'
import { fromUser, offerCommands } from '../../../support/core/plugins/commands.ts'
import { textTool } from '../../../support/core/plugins/text-tool.ts'

/** How long a listener takes to decide that the turn goes on. */
const CHECK_MS = 20

export const inject = ['agents', 'commands', 'tools']

const USER = { kind: 'user' } as const

const LEVERS: Record<string, (agent: Agent, text: string, exec: ToolRunContext) => void> = {
  steer: (agent, text) => agent.steer(fromUser(text)),
  followup: (agent, text) => agent.followup(fromUser(text)),
  cancel: (agent) => agent.cancel(USER),
  'cancel-parent'({ ctx, session }) {
    const { parentSession } = session.header
    if (parentSession) ctx.agents.get(parentSession)?.cancel(USER)
  },
  pause: (agent) => agent.cancel(USER, { keepInbox: true }),
  redirect(agent, text) {
    agent.cancel(USER)
    agent.steer(fromUser(text))
  },
  conclude: (_agent, _text, exec) => exec.concludeTurn(),
  defer: (_agent, text, exec) => exec.deferContext(fromUser(text)),
}

export function apply(ctx: Context): void {
  ctx.tools.register(textTool('echo', (text) => text))
  ctx.tools.register(textTool('whose', (_text, { agent }) => String(ctx.agents.currentInitiator() === agent)))
  ctx.tools.register(
    textTool('pull', (order, exec) => {
      const [lever = '', text = ''] = order.split(' ')
      if (exec.agent) LEVERS[lever]?.(exec.agent, text, exec)
      return 'pulled'
    }),
  )

  offerCommands(ctx, {
    inject: (agent, text) => agent.inject(fromUser(text)),
    steer: (agent, text) => agent.steer(fromUser(text)),
    'edit-inbox': editInbox,
    maintain,
    'cancel-at': (agent, word) => cancelAt(ctx, agent, word),
    'open-and-close': (agent, id) => openAndClose(ctx, agent, id),
    'one-more'(agent, text) {
      const stop = agent.ctx.on('agent/turn-stopping', async () => {
        stop()
        await setTimeout(CHECK_MS)
        if (text) agent.steer(fromUser(text))
      })
    },
    screen: ({ ctx: own }, word) =>
      own.on('agent/pre-step', async ({ messages }, next) => {
        const text = JSON.stringify(messages)
        if (text.includes(word)) return { kind: 'reject' }
        return text.includes('@@draft') ? { kind: 'enter', messages: [fromUser('@@fair')] } : next()
      }),
    'cap-from-step': ({ ctx: own }, from) =>
      own.on('agent/request', async ({ step }, next) => ({ ...(await next()), maxTokens: step < +from ? 500 : 77 })),
    'retry-times'({ id, ctx: own }, times) {
      let left = Number(times)
      own.on('agent/request-error', async (_failure, next) => (left-- > 0 ? { kind: 'retry' } : next()))
      own.on('agent/error', ({ turn, step }) => note(id, { turn, step }))
    },
    'watch-status': ({ id, ctx: own }) => own.on('agent/status', ({ status }) => note(id, status)),
  })
}

async function editInbox(agent: Agent, removing: string): Promise<object> {
  const [a, b, c] = [fromUser('@@a'), fromUser('@@b'), fromUser('@@c')]
  const { inbox } = agent
  agent.ctx.on('agent/inbox/discarded', ({ message }) => note(agent.id, message.content))
  for (const message of [a, b, c]) agent.inject(message)
  const { id } = removing === 'a' ? a : c
  const found = [inbox.remove(id), inbox.remove(id), inbox.replace(b.id, fromUser('@@new')), inbox.replace(b.id, b)]
  const first = fromUser('@@first')
  inbox.prepend('next-step', first)
  return { found, twice: await codeOf(() => inbox.append('next-turn', first)) }
}

function maintain(agent: Agent, text: string): Promise<void> {
  return agent.runMaintenance(async () => {
    if (text) agent.followup(fromUser(text))
    const second = await codeOf(() => agent.runMaintenance(async () => {}))
    note(agent.id, { second, status: agent.status, waiting: agent.inbox.nextTurn.length })
  })
}

/** Cancels once the word has streamed in. DSH 0.1 logs each piece; later releases emit it. */
function cancelAt(ctx: Context, agent: Agent, word: string): void {
  const look = (piece: unknown): void => {
    if (JSON.stringify(piece).includes(word)) setImmediate(() => agent.cancel(USER))
  }
  ctx.on('session/event', ({ id }, { type, data }) => {
    if (id === agent.id && type === 'assistant/chunk') look(data)
  })
  agent.ctx.on('agent/assistant-stream' as never, (({ frame }: { frame: unknown }) => look(frame)) as never)
}

async function openAndClose(ctx: Context, { id: taken, options, session }: Agent, rival: string): Promise<object> {
  const sessionId = SessionId(`${taken}-other`)
  const create = (id: SessionId): ReturnType<typeof ctx.agents.create> =>
    ctx.agents.create({ sessionId: id, meta: { cwd: session.header.cwd }, agentOptions: options })
  const events: string[] = []
  ctx.on('agent/created', ({ agent }) => void (agent.id === sessionId && events.push('created')))
  ctx.on('agent/disposed', ({ agent }) => void (agent.id === sessionId && events.push('disposed')))
  const handle = await create(sessionId)
  const isListed = (): boolean[] => [
    ctx.agents.get(sessionId) === handle.agent,
    ctx.agents.list().includes(handle.agent),
    ctx.agents.roots().includes(handle.agent),
  ]
  const twin = await codeOf(() => create(SessionId(`${taken}-${rival}`)))
  const open = isListed()
  handle.agent.ctx.effect(() => () => void events.push('undone'))
  await handle.dispose()
  return { refused: twin !== 'ok', open, closed: isListed(), events: events.toSorted() }
}
