// What 0.1's one web API row works out for the page.
import { realpathSync } from 'node:fs'
import { callTool, type SessionEvent, until } from 'dsh-kit'
import { appTrial as trial } from './boot.ts'
import { prompts } from './live.ts'
import { change, midTurn } from './queue.ts'
import { during, type Feed, type Frame } from './sockets.ts'

const source = 'packages/host/apiproxy/README.md'

type Entry = { event: SessionEvent; view?: { for: string; view: { card: string } } }

const cardsIn = (entries: Entry[]): string[] =>
  entries.flatMap(({ view }) => (view ? `${view.for} ${view.view.card}` : []))
const framesOf = (feed: Feed, kind: string, id: string): Frame[] =>
  feed.frames.filter(({ type, sessionId }) => type === kind && sessionId === id)

export default [
  trial({
    id: 'web/sent-cards',
    claim: 'A tool call and its result each come with their card, live and in the history.',
    source,
    needs: ['web', 'web-proxy'],
    given: { tool: 'write' },
    async act(client, { tool }) {
      const { sessionId } = await client.open()
      return during(prompts(client), async (feed) => {
        client.script(callTool(tool, { file_path: 'chart', content: 'Reef' }))
        await client.say('Word one.')
        const live = (): Entry[] => framesOf(feed, 'session/event', sessionId) as unknown as Entry[]
        await until('the end', () => live().some(({ event }) => event.type === 'turn/end'))
        const { events } = await client.ask<{ events: Entry[] }>(['session.history', { sessionId }])
        return { live: cardsIn(live()), stored: cardsIn(events) }
      })
    },
    expected: { live: ['call diff', 'result diff'], stored: ['call diff', 'result diff'] },
    control: { why: 'The tool is unknown.', given: { tool: 'unknown' }, mustFail: ['live', 'stored'] },
  }),

  trial({
    id: 'web/sent-queue',
    claim: 'Every page is told which prompts wait and which of them steer, also a page that opens later.',
    source,
    needs: ['web', 'web-proxy'],
    given: { mode: 'steer' },
    async act(client, { mode }) {
      const queues = (feed: Feed): string[] =>
        framesOf(feed, 'session/queue', client.sessionId).map(({ items }) =>
          (items as Frame[]).map((item) => `${item.placement} ${JSON.stringify(item).match(/(?<=Word )\w+/)}`).join(),
        )
      const seen = { told: [] as string[] }
      await midTurn(client, async () => {
        await client.prompt('Word two.')
        await during(prompts(client), async (feed) => {
          await until('the queue', () => queues(feed).length)
          await client.prompt('Word three.', { mode })
          await change(client, 'two', { kind: 'remove' })
          await change(client, 'three', { kind: 'remove' })
          await until('the last change', () => queues(feed).length > 3)
          seen.told = queues(feed)
        })
      })
      return seen
    },
    expected: { told: ['queued two', 'queued two,steering three', 'steering three', ''] },
    control: { why: 'None steers.', given: { mode: 'queue' }, mustFail: ['told'] },
  }),

  trial({
    id: 'web/sent-jobs',
    claim: "Every page is told of a session's background job and of its end, also a page that opens later.",
    source,
    needs: ['web', 'web-proxy', 'sandbox'],
    given: { command: 'sleep 600' },
    async act(client, { command }) {
      const { sessionId } = await client.open()
      const job = (feed: Feed): Frame | undefined =>
        (framesOf(feed, 'session/jobs', sessionId).at(-1)?.jobs as Frame[] | undefined)?.[0]
      client.script(callTool('bash', { command, description: 'Wait', run_in_background: true }))
      await client.say('Word one.')
      return during(prompts(client), async (feed) => {
        const running = await until('the job', () => job(feed))
        client.script(callTool('job_kill', { job_id: running.id }))
        await client.say('Word two.')
        const ended = await until('its end', () => (job(feed)?.finishedAt ? job(feed) : undefined))
        await client.idle()
        return {
          job: [running.kind, running.label, running.status, ended.status],
          ordered: Number(ended.finishedAt) >= Number(running.startedAt),
        }
      })
    },
    expected: { job: ['bash', 'sleep 600', 'running', 'killed'], ordered: true },
    control: { why: 'The command is another.', given: { command: 'sleep 601' }, mustFail: ['job'] },
  }),

  trial({
    id: 'web/host-facts',
    claim:
      "The page is told the server's folder, the user's home, the default model, and which provider is active with which settings.",
    source,
    needs: ['web', 'web-proxy'],
    given: { provider: 'deepseek-official' },
    async act({ web, dsh }, { provider }) {
      const host = await web.api<Frame>('host.describe')
      const { providers } = await web.api<{ providers: Frame[] }>('llm.providers')
      const { settingsNs, settingsPath } = providers.find((one) => one.provider === provider) ?? ({} as Frame)
      return {
        folders: [host.cwd === realpathSync(dsh.workspace.path), host.home === dsh.userHome.path],
        model: [host.provider, host.model],
        active: providers.filter(({ active }) => active).map((one) => one.provider),
        settings: [settingsNs, settingsPath],
      }
    },
    expected: {
      folders: [true, true],
      model: ['deepseek-official', 'deepseek-v4-flash'],
      active: ['deepseek-official'],
      settings: ['llm-deepseek', []],
    },
    control: { why: 'Another provider is looked for.', given: { provider: 'unknown' }, mustFail: ['settings'] },
  }),
]
