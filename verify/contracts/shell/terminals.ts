// `ctx.terminals`, on which the persistent shell is built.
import type { Agent } from '@deepseek-ai/dsh-agent'
import { call } from '../../support/trials/desk.ts'
import { actInside } from '../../support/trials/inside.ts'
import { terminalTrial as trial } from './persistent.ts'

interface Page {
  text: string
  totalLines: number
  lineBegin: number
  lineEnd: number
  truncated: boolean
}
interface Terminals {
  spawn(owner: Agent, request: object, signal?: AbortSignal): Promise<{ sessionId: string; motd: string }>
  startSend(owner: Agent, id: string, request: object): { done: Promise<unknown>; cancel(): boolean }
  read(owner: Agent, id: string, request?: object): Page
  kill(owner: Agent, id: string): Promise<boolean>
  list(owner: Agent): { name?: string; type: string; pid?: number; status: object }[]
  listBackends(): string[]
  registerBackend(backend: object): () => void
}

const source = 'packages/terminal/terminal/README.md'

/** Prints in pieces, so that sequences are likely to be cut. The result is the same if they are not. */
const NOISY = String.raw`
long() { head -c 400000 /dev/zero | tr '\0' 1; }
for piece in '<a\033' '[1;3' '1mb\033[@\033[2~' '\033]0;ti' 'tle\007c' '\033]0;x\033\\d\007' '\033=e\r' 'f\303' '\251'; do
  printf "$piece"; sleep 0.01
done
printf '\033['; long; printf 'mg\033]0;'; long; printf '\007h\033]0;'; long; printf '\033\\i>\n'
`

export default [
  trial({
    id: 'shell/terminal-plain-text',
    claim:
      'The persistent shell gives plain text: colours, titles and bells are dropped, however long, and a carriage return ends a line.',
    source,
    given: { script: NOISY },
    async act(desk, { script }) {
      desk.write({ 'noisy.sh': script })
      const [told = ''] = await desk.told(call('bash', { command: 'bash noisy.sh' }))
      return { text: /<[^>]{0,40}>/.exec(told)?.[0] }
    },
    expected: { text: '<abcde\nféghi>' },
    control: { why: 'Nothing is escaped.', given: { script: 'echo "<a[1;31mb>"' }, mustFail: ['text'] },
  }),

  trial({
    id: 'shell/terminal-owners',
    claim:
      "A terminal has one owner, a name of its own and one send at a time. While it is open, the session's sandbox mode cannot change.",
    source,
    given: { second: 'deck' },
    act: actInside(async ({ ctx, agent, outcome }, { second }) => {
      const terminals = ctx.get('terminals') as Terminals
      const spawn = (name: string, type = 'shell'): ReturnType<Terminals['spawn']> =>
        terminals.spawn(agent, { type, name })
      const setMode = (mode: string): Promise<string> =>
        outcome(() => agent.session.append('sandbox/mode', { mode: mode as never }), /cannot change/)
      const opening = spawn('deck')
      const early = await outcome(() => spawn(second))
      const { sessionId } = await opening
      const sending = terminals.startSend(agent, sessionId, { text: 'true', submit: true })
      const refusals = await Promise.all([
        outcome(() => terminals.startSend(agent, sessionId, { text: '', submit: false })),
        outcome(() => spawn(second)),
        outcome(() => spawn('hold', 'teapot')),
        outcome(() => spawn(''), /non-empty/),
        outcome(() => terminals.read({} as Agent, sessionId)),
        outcome(() => terminals.kill({} as Agent, sessionId)),
        outcome(() => terminals.spawn({ id: agent.id } as Agent, { type: 'shell' })),
        outcome(() => terminals.spawn(agent, { type: 'shell' }, AbortSignal.abort(new Error('cancelled')))),
        outcome(() => terminals.registerBackend({ type: 'shell' })),
      ])
      await sending.done
      const listed = [agent, {} as Agent].map((owner) =>
        terminals.list(owner).map(({ name, type, pid, status }) => [name, type, typeof pid, status]),
      )
      const modes = [await setMode('read-only'), await setMode('danger-full-access')]
      const killed = await Promise.all([terminals.kill(agent, sessionId), terminals.kill(agent, sessionId)])
      const afterwards = [await outcome(() => terminals.read(agent, sessionId)), await setMode('read-only')]
      return { early, refusals, listed, modes, killed, afterwards, backends: terminals.listBackends() }
    }),
    expected: {
      early: 'DUPLICATE_NAME',
      refusals: [
        'SEND_ACTIVE',
        'DUPLICATE_NAME',
        'NO_BACKEND',
        'non-empty',
        'FOREIGN_SESSION',
        'FOREIGN_SESSION',
        'OWNER_NOT_LIVE',
        'cancelled',
        'DUPLICATE_BACKEND',
      ],
      listed: [[['deck', 'shell', 'number', { kind: 'running' }]], []],
      modes: ['cannot change', 'ok'],
      killed: [true, false],
      afterwards: ['NO_SESSION', 'ok'],
      backends: ['shell'],
    },
    control: { why: 'The second name is another.', given: { second: 'hold' }, mustFail: ['early', 'listed'] },
  }),

  trial({
    id: 'shell/terminal-scrollback',
    claim:
      'A terminal of 40 by 160 keeps its last 10,000 lines. A read counts back from the end, and gives 500 lines and at most 256 KiB.',
    source,
    given: { lines: 12_000 },
    act: actInside(async ({ ctx, agent, soon, outcome }, { lines }) => {
      const terminals = ctx.get('terminals') as Terminals
      const { sessionId } = await terminals.spawn(agent, { type: 'shell' })
      const read = (request?: object): Page => terminals.read(agent, sessionId, request)
      const run = async (command: string, last: string): Promise<void> => {
        await terminals.startSend(agent, sessionId, { text: `${command}; echo ${last}`, submit: true }).done
        await soon(() => read({ count: 2 }).text === `${last}\ndsh> `)
      }
      await run('echo "$(stty size) $TERM $PAGER $GIT_PAGER $DSH_SHELL $DSH_SESSION_ID $DSH_PTY_SESSION_ID"', 'shown')
      const { text, truncated } = read({ offset: 2, count: 1 })
      await run(`seq ${lines}`, 'counted')
      const pages = [{}, { offset: 2, count: 3 }, { offset: 9999 }, { offset: 10_000 }].map((request) => {
        const page = read(request)
        return `${page.text.split('\n')[0]} ${page.lineBegin}-${page.lineEnd} of ${page.totalLines} ${page.truncated}`
      })
      const refused = await Promise.all(
        [{ offset: -1 }, { offset: 0.5 }, { count: 0 }].map((request) => outcome(() => read(request), /offset|count/)),
      )
      await run(String.raw`yes $'\xe4\xba\x8c' | head -n 90000 | tr -d '\n'; echo`, 'filled')
      const wide = read({ offset: 2, count: 1 }).text
      await terminals.kill(agent, sessionId)
      return {
        setting: [text.replace(`${agent.id} ${sessionId}`, '<ids>'), truncated],
        pages,
        refused,
        wide: [Buffer.byteLength(wide), [...new Set(wide)]],
      }
    }),
    expected: {
      setting: ['40 160 dumb cat cat 1 <ids>', false],
      pages: [
        '11503 0-500 of 10000 true',
        '11998 2-5 of 10000 true',
        '2003 9999-10000 of 10000 true',
        ' 10000-10000 of 10000 true',
      ],
      refused: ['offset', 'offset', 'count'],
      wide: [262_143, ['二']],
    },
    control: { why: 'All lines fit.', given: { lines: 900 }, mustFail: ['pages'] },
  }),

  trial({
    id: 'shell/terminal-interrupt',
    claim:
      'Cancelling a send interrupts its command and leaves the shell alive. A shell that has exited shows its code and takes no more.',
    source,
    given: { code: 3 },
    act: actInside(async ({ ctx, agent, files, soon, outcome }, { code, folder }) => {
      const terminals = ctx.get('terminals') as Terminals
      const { sessionId } = await terminals.spawn(agent, { type: 'shell', cwd: folder })
      const send = (text: string, signal?: AbortSignal): Promise<unknown> =>
        terminals.startSend(agent, sessionId, { text, submit: true, signal }).done
      const cancel = new AbortController()
      const waiting = send(
        `sh -c 'trap "touch interrupted; exit" INT; touch started; while echo; do sleep 0.1; done'`,
        cancel.signal,
      )
      await soon(() => files.existsSync(`${folder}/started`))
      cancel.abort()
      const interrupted = await soon(() => files.existsSync(`${folder}/interrupted`))
      await waiting
      const cancelled = await outcome(() => send('true', cancel.signal), /aborted/)
      await send(`exit ${code}`)
      await soon(() => JSON.stringify(terminals.list(agent)).includes('exited'))
      return {
        interrupted,
        status: terminals.list(agent)[0]?.status,
        refused: [cancelled, await outcome(() => send('true'), /exited/)],
      }
    }),
    expected: {
      interrupted: true,
      status: { kind: 'exited', exitCode: 3, signal: null },
      refused: ['aborted', 'exited'],
    },
    control: { why: 'The code is another.', given: { code: 4 }, mustFail: ['status'] },
  }),
]
