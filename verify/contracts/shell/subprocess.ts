import { Desk } from '../../support/trials/desk.ts'
import { actInside, inside } from '../../support/trials/inside.ts'
import { ends, shellTrial as trial } from './boot.ts'

const source = 'packages/subprocess/subprocess-local/README.md'
const SLEEPER = 'echo $$ > id; mv id pid; exec sleep 300'

export default [
  trial({
    id: 'shell/subprocess-output',
    claim:
      "A process's output is read on from any offset that is still kept. Its full copy is deleted once it outgrows its own limit.",
    source,
    given: { maxBytes: 6 },
    act: actInside(async ({ services, files, soon }, { maxBytes, folder }) => {
      const start = (...argv: string[]): ReturnType<typeof services.subprocess.spawn> => {
        const stdio = { stdin: 'pipe', stdout: { maxBytes: 4, spill: { maxBytes } }, stderr: { maxBytes: 4 } } as const
        return services.subprocess.spawn({ argv, cwd: folder, stdio, graceMs: 10_000 })
      }
      const { stdin, collected, done } = start('cat')
      const read = (from: number): { text?: string; lossy?: boolean; spillPath?: string } =>
        collected.stdout?.readFrom(from) ?? {}
      const feed = async (text: string): Promise<void> => {
        stdin?.write(text)
        await soon(() => read(0).text?.endsWith(text))
      }
      await feed('1234')
      const fits = read(0)
      await feed('56')
      const { spillPath = '' } = read(0)
      const copy = files.readFileSync(spillPath, 'utf8')
      const reads = [1, 2, 5].map((from) => `${read(from).text} ${read(from).lossy}`)
      stdin?.end('7')
      await done
      return { fits, copy, reads, outgrown: [read(0).text, read(0).spillPath, files.existsSync(spillPath)] }
    }),
    expected: {
      fits: { text: '1234', nextOffset: 4, lossy: false },
      copy: '123456',
      reads: ['3456 true', '3456 false', '6 false'],
      outgrown: ['4567', null, false],
    },
    control: { why: 'The copy may be a byte longer.', given: { maxBytes: 7 }, mustFail: ['outgrown'] },
  }),

  trial({
    id: 'shell/subprocess-start',
    claim:
      'A program is found on `PATH` only if it is an executable file, never by a relative path, and is not started once its signal is aborted.',
    source,
    given: { mode: 0o644 },
    act: actInside(async ({ services: { subprocess }, files, outcome }, { mode, folder }) => {
      for (const name of ['a/tool', 'b', 'c']) files.mkdirSync(`${folder}/${name}`, { recursive: true })
      files.writeFileSync(`${folder}/b/tool`, '', { mode })
      files.writeFileSync(`${folder}/c/tool`, '', { mode: 0o755 })
      const env = { PATH: ['a', 'b', 'c'].map((name) => `${folder}/${name}`).join(':') }
      const find = (name: string): Promise<string> =>
        outcome(() => subprocess.resolveExecutable(name, env), /relative path|not found/)
      const stdio = { stdin: 'ignore', stdout: { maxBytes: 9 }, stderr: { maxBytes: 9 } } as const
      const spec = { argv: ['true'], cwd: folder, stdio, graceMs: 1000 }
      return {
        found: (await subprocess.resolveExecutable('tool', env)).replace(folder, '.'),
        refused: [await find('../c/tool'), await find('teapot')],
        aborted: await outcome(() => subprocess.spawn({ ...spec, signal: AbortSignal.abort() }).done, /aborted/),
      }
    }),
    expected: { found: './c/tool', refused: ['relative path', 'not found'], aborted: 'aborted' },
    control: { why: 'An earlier file can be run.', given: { mode: 0o755 }, mustFail: ['found'] },
  }),

  trial({
    id: 'shell/subprocess-terminal',
    claim:
      'A terminal has the size asked for and takes input, and ending it ends a child that ignores both SIGTERM and the hang-up.',
    source,
    given: { cols: 91, isEnded: true },
    async act(desk, given) {
      const command = `read word; echo "<$word $(stty size)>" > said; bash -c 'trap "" TERM HUP; ${SLEEPER}' & wait`
      await inside(
        desk,
        async ({ services, files, soon }, { cols, isEnded, cwd, argv }) => {
          const spec = { argv, cwd, rows: 23, cols, graceMs: 200, terminalType: 'dumb' }
          const terminal = await services.subprocess.spawnTerminal(spec)
          terminal.output.resume()
          await terminal.write('hello\n')
          await soon(() => files.existsSync(`${cwd}/pid`))
          // On a busy machine it may give up waiting for what it has killed.
          if (isEnded) await terminal.terminate().catch(() => {})
        },
        { ...given, cwd: desk.path, argv: ['bash', '-c', command] },
      )
      return { said: desk.read('said'), childEnded: await ends(desk) }
    },
    expected: { said: '<hello 23 91>\n', childEnded: true },
    control: {
      why: 'It is narrower, and stays open.',
      given: { cols: 80, isEnded: false },
      mustFail: ['said', 'childEnded'],
    },
  }),

  trial({
    id: 'shell/exit-ends-processes',
    claim: 'When DSH exits, a process that a plugin started through it ends too.',
    source,
    given: { exits: true },
    async act({ dsh, name }, { exits }) {
      const desk = new Desk(dsh, await dsh.warm(), name)
      await inside(
        desk,
        async ({ services, files, soon }, { cwd, argv }) => {
          const stdio = { stdin: 'ignore', stdout: { maxBytes: 9 }, stderr: { maxBytes: 9 } } as const
          services.subprocess.spawn({ argv, cwd, stdio, graceMs: 1000 })
          await soon(() => files.existsSync(`${cwd}/pid`))
        },
        {
          cwd: desk.path,
          argv: ['bash', '-c', `trap 'echo yes > cleaned; exit' TERM; echo $$ > id; mv id pid; sleep 300 & wait`],
        },
      )
      if (exits) await desk.warm.close()
      return { ended: await ends(desk), cleaned: desk.read('cleaned') }
    },
    expected: { ended: true, cleaned: 'yes\n' },
    control: { why: 'DSH goes on.', given: { exits: false }, mustFail: ['ended', 'cleaned'] },
  }),
]
