import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import zlib from 'node:zlib'
import { readSessionLog } from 'dsh-kit'
import { rejectionOf } from '../../support/core/outcomes.ts'
import { call, Desk } from '../../support/trials/desk.ts'
import { inside } from '../../support/trials/inside.ts'
import { goOn, historyOf, logTrial as trial, NO_CHECKPOINTS } from './boot.ts'

const source = 'packages/session/session-persistence-jsonl/README.md'
const ZSTD_MAGIC = Buffer.from('28b52ffd', 'hex')
const CHECKSUM_FLAG = 4

export const hasChecksum = (frame: Buffer): boolean => Boolean(frame.readUInt8(ZSTD_MAGIC.length) & CHECKSUM_FLAG)

export function framesOf(log: Buffer): Buffer[] {
  const next = log.indexOf(ZSTD_MAGIC, 1)
  return next < 0 ? [log] : [log.subarray(0, next), ...framesOf(log.subarray(next))]
}

const another = (desk: Desk, name: string): Desk => new Desk(desk.dsh, desk.warm, desk.name, `${desk.name}-${name}`)

/** Found by name, since other trials leave logs that cannot be read. */
function logOf({ dsh, sessionId }: Desk): string {
  const names = readdirSync(dsh.home.at('sessions'), { recursive: true, encoding: 'utf8' })
  return dsh.home.at(`sessions/${names.find((name) => name.includes(`/${sessionId}/`) && name.endsWith('.zstd'))}`)
}

/** The log of a closed session that has had one turn, with one call. */
async function closedLog(desk: Desk): Promise<string> {
  await desk.turn(call('look'))
  await desk.warm.release(desk.sessionId)
  return logOf(desk)
}

/** `resumed`; or the words of DSH's refusal, provided that it left the log alone. */
async function verdict(desk: Desk, path: string, words: RegExp): Promise<string> {
  const before = readFileSync(path)
  const run = await goOn(desk, desk.sessionId)
  if (typeof run !== 'string') return 'resumed'
  return before.equals(readFileSync(path)) ? (words.exec(run)?.[0] ?? run) : 'changed'
}

export default [
  trial({
    id: 'session/checkpoints',
    claim: 'If the log cannot be saved first, DSH sends no request, runs no tool and starts no further step.',
    source: 'packages/session/session-checkpoint-policy/README.md',
    async act(desk) {
      const failingAfter = async (type: string): ReturnType<Desk['turn']> => {
        const one = another(desk, type.replace('/', '-'))
        await inside(
          one,
          ({ ctx, agent }, after) => {
            let isFailing = false
            ctx.on('session/event', (session, event) => {
              if (session === agent.session)
                isFailing = event.type === after || (isFailing && event.type !== 'turn/end')
            })
            ctx.on('session/flush', (session) => {
              if (session === agent.session && isFailing) throw new Error('the disk is full')
            })
          },
          type,
        )
        return one.turn(call('look'))
      }
      return {
        requests: (await failingAfter('step/start')).requests.length,
        toolRan: (await failingAfter('tool/call')).calls[0]?.result === 'look ran',
        steps: (await failingAfter('step/end')).events.filter(({ type }) => type === 'step/start').length,
      }
    },
    expected: { requests: 0, toolRan: false, steps: 1 },
    control: { ...NO_CHECKPOINTS, mustFail: ['requests', 'toolRan', 'steps'] },
  }),

  trial({
    id: 'session/events-reach-disk',
    claim:
      'An event reaches the disk without a flush. One whose write failed is kept, and the next flush stores it once.',
    source,
    given: { isBlocked: true },
    async act(desk, { isBlocked }) {
      await desk.turn()
      const path = logOf(desk)
      const seen = await inside(
        desk,
        async ({ services, agent: { session }, files, outcome, soon }, given) => {
          const flush = (): Promise<string> => outcome(() => services.sessions.flush(session))
          const choose = (mode: 'read-only' | 'workspace-write'): unknown => session.append('sandbox/mode', { mode })
          await flush()
          const { size } = files.statSync(given.path)
          const hasGrown = (): boolean => files.statSync(given.path).size > size
          choose('read-only')
          const unasked = await soon(hasGrown)
          await flush()
          if (given.isBlocked) files.renameSync(given.path, `${given.path}.away`)
          if (given.isBlocked) files.mkdirSync(given.path)
          choose('workspace-write')
          const blocked = await flush()
          if (given.isBlocked) files.rmdirSync(given.path)
          if (given.isBlocked) files.renameSync(`${given.path}.away`, given.path)
          return { unasked, flushes: [blocked, await flush()] }
        },
        { path, isBlocked },
      )
      return {
        ...seen,
        stored: readSessionLog(path).events.flatMap(({ type, data }) => (type === 'sandbox/mode' ? data.mode : [])),
      }
    },
    expected: { unasked: true, flushes: ['EISDIR', 'ok'], stored: ['read-only', 'workspace-write'] },
    control: { why: 'No write fails.', given: { isBlocked: false }, mustFail: ['flushes'] },
  }),

  trial({
    id: 'session/torn-frame',
    claim: 'A compressed log whose last frame is cut off resumes with every whole event, and can be resumed again.',
    source,
    given: { cut: 2 },
    async act(desk, { cut }) {
      const endings: unknown[] = []
      const tears = {
        checksum: (log: Buffer) => (cut > 0 ? log.subarray(0, -cut) : log.subarray(0, log.lastIndexOf(ZSTD_MAGIC))),
        start: (log: Buffer) => Buffer.concat([log, ZSTD_MAGIC]),
      }
      for (const [name, tear] of Object.entries(tears)) {
        const one = another(desk, name)
        const path = await closedLog(one)
        writeFileSync(path, tear(readFileSync(path)))
        await goOn(one, one.sessionId)
        const history = historyOf(await goOn(one, one.sessionId))
        const ends = readSessionLog(path).events.flatMap(({ type, data }) =>
          type === 'turn/end' ? data.reason.kind : [],
        )
        endings.push([history.slice(-3), ends])
      }
      return { endings }
    },
    expected: {
      endings: Array(2).fill([['assistant: Done.', 'user: Go on.', 'assistant: Resumed.'], Array(3).fill('completed')]),
    },
    control: { why: 'The whole frame is lost.', given: { cut: 0 }, mustFail: ['endings'] },
  }),

  trial({
    id: 'session/damaged-frame',
    claim:
      'Every frame of a log has a checksum. A log with a wrong one, or with a message that breaks the rules, is refused and kept.',
    source,
    given: { isDamaged: true },
    async act(desk, { isDamaged }) {
      const edited = (from: string | RegExp, to: string) => (frames: Buffer[]) =>
        frames.map((frame) => zlib.zstdCompressSync(String(zlib.zstdDecompressSync(frame)).replace(from, to)))
      const damages = {
        checksum: (frames: Buffer[]) =>
          frames.map((frame, index) =>
            index === 1 ? frame.map((byte, at) => (at === frame.length - 1 ? ~byte : byte)) : frame,
          ),
        garbage: edited(/^.*"type":"step\/start".*$/m, '{'),
        role: edited('"role":"assistant"', '"role":"user"'),
        call: edited(/"toolCallId":"/, '$&other-'),
      }
      const verdicts = []
      let unchecked = 0
      for (const [name, damage] of Object.entries(damages)) {
        const one = another(desk, name)
        const path = await closedLog(one)
        const frames = framesOf(readFileSync(path))
        unchecked += frames.filter((frame) => !hasChecksum(frame)).length
        if (isDamaged) writeFileSync(path, Buffer.concat(damage(frames)))
        verdicts.push((await verdict(one, path, /corrupt|failed validation/)).replace('failed validation', 'corrupt'))
      }
      return { unchecked, verdicts }
    },
    expected: { unchecked: 0, verdicts: Array(4).fill('corrupt') },
    control: { why: 'The logs are sound.', given: { isDamaged: false }, mustFail: ['verdicts'] },
  }),

  trial({
    id: 'session/log-identity',
    claim:
      'A log is refused if it lies under another id, in two projects or beside one in the other encoding. Its id makes no new session.',
    source,
    given: { isSpoilt: true },
    async act(desk, { isSpoilt }) {
      const path = await closedLog(desk)
      const [folder, project] = [dirname(path), dirname(dirname(path))]
      const withCopy = async (from: string, to: string, as: Desk, words: RegExp): Promise<string> => {
        if (isSpoilt) cpSync(from, to, { recursive: true })
        const said = await verdict(isSpoilt ? as : desk, path, words)
        rmSync(to, { recursive: true, force: true })
        return said
      }
      const alias = another(desk, 'alias')
      const verdicts = [
        await withCopy(folder, join(project, alias.sessionId), alias, /does not match|identity mismatch/),
        await withCopy(folder, join(`${project}-2`, basename(folder)), desk, /duplicate/),
        await withCopy(path, path.replace(/\.zstd$/, ''), desk, /compression/),
      ]
      const before = readFileSync(path)
      const refusal = (await rejectionOf(desk.turn()))?.message
      return {
        verdicts,
        madeAgain: [/already exists|collision/.test(refusal ?? ''), before.equals(readFileSync(path))],
      }
    },
    expected: { verdicts: ['does not match', 'duplicate', 'compression'], madeAgain: [true, true] },
    control: { why: 'Nothing is copied.', given: { isSpoilt: false }, mustFail: ['verdicts'] },
  }),

  trial({
    id: 'session/long-project-name',
    claim:
      "A session in a folder with a long or foreign name is stored and resumes: its project's name is escaped and cut to 255.",
    source,
    given: { name: `é~ ${'x'.repeat(240)}` },
    async act(desk, { name }) {
      const deep = new Desk(desk.dsh, desk.warm, name, 'deep')
      const project = basename(dirname(dirname(await closedLog(deep))))
      return {
        length: project.length,
        escaped: /(?:~\w{4})+x/.exec(project)?.[0],
        resumed: historyOf(await goOn(deep, 'deep')).at(-1),
      }
    },
    expected: { length: 255, escaped: '~00E9~007E~0020x', resumed: 'assistant: Done.' },
    control: { why: 'The name is plain.', given: { name: 'x' }, mustFail: ['length', 'escaped'] },
  }),
]
