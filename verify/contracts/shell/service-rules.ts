import { actInside } from '../../support/trials/inside.ts'
import type { Data } from '../../support/trials/plugin-desk.ts'
import { shellTrial as trial } from './boot.ts'

export default [
  trial({
    id: 'shell/service-endings',
    claim:
      "A plugin's command tells a cancel from a time-out, says when it could not start, and names a file for each stream that it cut.",
    source: 'packages/shell/bash-local/README.md',
    given: { workdir: 'missing' },
    act: actInside(async ({ services, outcome, files }, { workdir, folder }) => {
      const { shell }: Data = services
      const spec = (request: object): object => shell.resolve({ command: 'true', workdir: folder, ...request })
      const start = async (request: object): Promise<Data> => (shell.execute ?? shell.start).call(shell, spec(request))
      const run = async (request: object): Promise<Data> =>
        shell.execute ? (await start(request)).result() : shell.run(spec(request))
      const cancel = new AbortController()
      const waiting = run({ command: 'exec sleep 300', signal: cancel.signal })
      setImmediate(() => cancel.abort())
      const { aborted, timedOut } = await waiting
      const unborn = await start({ workdir: `${folder}/${workdir}` })
      await unborn.done
      const long = await start({ command: "printf '%070000d' 0 >&2" })
      await long.done
      const { lossy, stdoutSpillPath, stderrSpillPath } = long.readOutput()
      const { stdout, stderr } = await run({ command: 'printf 123; printf 123 >&2', stdoutMaxBytes: 2 })
      const flaws = [{ timeoutMs: 0 }, { timeoutMs: Infinity }, { stdoutMaxBytes: 0 }]
      return {
        cancelled: { aborted, timedOut },
        unborn: [unborn.status, /ENOENT/.test(unborn.readOutput().delta), unborn.readOutput().delta],
        cut: [lossy, stdoutSpillPath, files.statSync(stderrSpillPath).size, stdout.text, stderr.text],
        refused: await Promise.all(flaws.map((flaw) => outcome(() => spec(flaw), /timeoutMs|stdoutMaxBytes/))),
      }
    }),
    expected: {
      cancelled: { aborted: true, timedOut: false },
      unborn: ['killed', true, ''],
      cut: [true, null, 70_000, '23', '123'],
      refused: ['timeoutMs', 'timeoutMs', 'stdoutMaxBytes'],
    },
    control: { why: 'The folder is there.', given: { workdir: '.' }, mustFail: ['unborn'] },
  }),

  trial({
    id: 'shell/variable-rules',
    claim:
      "A plugin's variables need its own name and a description, are listed in order, and may have only declared text values.",
    source: 'packages/shell/shell-env/README.md',
    given: { extra: 'DSH_HOME' },
    act: actInside(async ({ services, agent, outcome }, { extra }) => {
      const { shellEnv, profileContext }: Data = services
      let values: object = { DSH_TIDE: 'high' }
      const offer = (name: string, variables: object): (() => void) =>
        shellEnv.register({ name, variables, resolve: () => values })
      const fact = { description: 'A fact.' }
      const withdraw = offer('tide', { DSH_TIDE: fact, DSH_EBB: fact })
      const words = /non-empty|already registered|must describe|undeclared|non-string/
      const refused = [
        await outcome(() => offer(' ', {})(), words),
        await outcome(() => offer('tide', {})(), words),
        await outcome(() => offer('wind', { DSH_WIND: { description: ' ' } })(), words),
      ]
      const listed = shellEnv.list().filter(({ contributor }: Data) => contributor === 'tide')
      const { DSH_PROFILE, DSH_PROFILE_DIR } = shellEnv.collect({ agent })
      for (values of [{ [extra]: 'x' }, { DSH_TIDE: 1 }])
        refused.push(await outcome(() => shellEnv.collect({ agent }), words))
      withdraw()
      return {
        refused,
        listed,
        profile: [DSH_PROFILE === profileContext?.name, DSH_PROFILE_DIR === profileContext?.dir],
        again: await outcome(() => offer('tide', { DSH_TIDE: fact })()),
      }
    }),
    expected: {
      refused: ['non-empty', 'already registered', 'must describe', 'undeclared', 'non-string'],
      listed: ['DSH_EBB', 'DSH_TIDE'].map((key) => ({ contributor: 'tide', description: 'A fact.', key })),
      profile: [true, true],
      again: 'ok',
    },
    control: { why: 'The variable is declared.', given: { extra: 'DSH_EBB' }, mustFail: ['refused'] },
  }),

  trial({
    id: 'shell/subprocess-corners',
    claim:
      'A process ends though a child keeps its output open or its input is unread, and `terminate` takes the child too. A bad request starts none.',
    source: 'packages/subprocess/subprocess-local/README.md',
    given: { command: 'sleep 300 & printf "$HARBOUR$MY_TOKEN"' },
    act: actInside(async ({ services: { subprocess }, outcome }, { command, folder }) => {
      const stdio = { stdin: { data: 'x'.repeat(200_000) }, stdout: { maxBytes: 9 }, stderr: { maxBytes: 9 } }
      const spec = { argv: ['bash', '-c', command], cwd: folder, stdio, graceMs: 200 }
      const started = subprocess.spawn({ ...spec, env: { HARBOUR: undefined, MY_TOKEN: 'mine' } })
      const ending = await started.done
      const gone = [await started.waitForExit(AbortSignal.timeout(30))]
      started.terminate()
      gone.push(await started.waitForExit(AbortSignal.timeout(15_000)))
      const flaws = [{ graceMs: 0 }, { graceMs: 2 ** 31 }, { argv: [] }, { argv: ['teapot'] }]
      return {
        ending,
        said: started.collected.stdout?.readFrom(0).text,
        gone,
        refused: await Promise.all(
          flaws.map((flaw) => outcome(() => subprocess.spawn({ ...spec, ...flaw }).done, /graceMs|argv|ENOENT/)),
        ),
      }
    }),
    expected: {
      ending: { exitCode: 0, signal: null },
      said: 'mine',
      gone: [false, true],
      refused: ['graceMs', 'graceMs', 'argv', 'ENOENT'],
    },
    control: { why: 'The command fails in silence.', given: { command: 'false' }, mustFail: ['ending', 'said'] },
  }),

  trial({
    id: 'shell/watched-terminal',
    claim:
      "A terminal whose activity is watched still reads the user's `.bashrc` and keeps its prompt command. It takes a new size, and is busy while a command runs.",
    source: 'packages/subprocess/subprocess-local/README.md',
    needs: ['web-terminal'],
    given: { rc: '.bashrc' },
    act: actInside(async ({ services, files, soon }, { rc, folder }) => {
      const { subprocess }: Data = services
      files.writeFileSync(`${folder}/${rc}`, 'TIDE=high; PROMPT_COMMAND=EBB=low')
      const spec = { argv: ['bash', '-i'], cwd: folder, env: { HOME: folder }, rows: 5, cols: 50, graceMs: 200 }
      const terminal = await subprocess.spawnTerminal({ ...spec, terminalType: 'dumb', shellActivity: true })
      terminal.output.resume()
      await terminal.resize(91, 23)
      await terminal.write('echo "$TIDE $EBB $(stty size)" > part; sh -c "mv part said; exec sleep 300"\n')
      await soon(() => files.existsSync(`${folder}/said`))
      const { state } = await terminal.inspectActivity()
      // On a busy machine it may give up waiting for what it has killed.
      await terminal.terminate().catch(() => {})
      return { said: files.readFileSync(`${folder}/said`, 'utf8'), state }
    }),
    expected: { said: 'high low 23 91\n', state: 'busy' },
    control: { why: 'The file has another name.', given: { rc: '.other' }, mustFail: ['said'] },
  }),
]
