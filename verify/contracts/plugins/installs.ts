import { readFileSync } from 'node:fs'
import { dirname } from 'node:path'
import { modeOf } from '../../support/core/modes.ts'
import { insert } from '../../support/core/rows.ts'
import { inside } from '../../support/trials/inside.ts'
import type { Data } from '../../support/trials/plugin-desk.ts'
import { inTurn } from '../../support/trials/trials.ts'
import { failing, installerTrial as trial, manifest, outcomeOf, recording } from './installer.ts'

const source = 'packages/boot/plugin-manager/README.md'

export default [
  trial({
    id: 'plugins/failed-install',
    claim:
      "A failed install puts the manifest and the lock file back. It gives the last 16,384 bytes of pnpm's output, and keeps it all in a private log. pnpm gets no secret.",
    source,
    given: { bytes: 16_385 },
    async act(desk, { bytes }) {
      const before = desk.saved('package.json')
      const install = (size: number): Promise<Data> => {
        desk.pnpm(`[ $1 = add ] || exit 1; ${recording({ tides: '1' })}; echo new > pnpm-lock.yaml
          echo "$KIT_PLAIN $KIT_API_KEY" > seen; printf '%${size}s' end; exit 3`)
        return desk.manage('installBundle', 'tides')
      }
      const whole = (await install(16_384)).packageResult
      const locks = [desk.saved('pnpm-lock.yaml')]
      desk.save('pnpm-lock.yaml', 'old')
      const { changed, packageResult: cut } = await install(bytes)
      return {
        restored: [changed, desk.saved('package.json') === before, ...locks, desk.saved('pnpm-lock.yaml')],
        output: [whole, cut].map(
          ({ exitCode, output, truncated }) => `${exitCode} ${output.length} ${output.trim()} ${truncated}`,
        ),
        log: [readFileSync(cut.logPath).length, modeOf(cut.logPath), modeOf(dirname(dirname(cut.logPath)))],
        environment: desk.saved('seen')?.trim(),
      }
    },
    expected: {
      restored: [false, true, undefined, 'old'],
      output: ['3 16384 end false', '3 16384 end true'],
      log: [16_385, '600', '700'],
      environment: 'plain',
    },
    control: { why: 'The output fits.', given: { bytes: 16_384 }, mustFail: ['output', 'log'] },
  }),

  trial({
    id: 'plugins/install-cancelled',
    claim:
      'An install reports its progress, and can be cancelled: pnpm is ended, the manifest is put back, and no other registry is tried.',
    source,
    given: { rest: 'exec sleep 60' },
    async act(desk, { rest }) {
      const before = desk.saved('package.json')
      desk.pnpm(`[ $1 = add ] || exit 1; ${recording({ tides: '1' })}; echo $$; ${rest}`)
      const seen = await inside(
        desk,
        async ({ ctx, services, soon, outcome }: Data, isSlow) => {
          const manager = services.pluginManager
          const phases: string[] = []
          let pid = 0
          const stops = [
            ctx.on('plugin-manager/install-state', ({ phase, attempt }: Data) =>
              phases.push(attempt ? `${phase} ${attempt.index}/${attempt.total}` : phase),
            ),
            ctx.on(
              'plugin-manager/install-log',
              ({ requestId, text }: Data) => requestId === 'mine' && (pid ||= Number(text)),
            ),
          ]
          const install = manager.installBundle('tides', { requestId: 'mine' })
          const watched = manager.waitForInstall('mine')
          await (isSlow ? soon(() => pid) : install)
          const answers = [
            (await manager.cancelInstall('mine')).status,
            (await install).application,
            (await watched)?.application,
          ]
          answers.push((await manager.cancelInstall('mine')).status)
          for (const stop of stops) stop()
          return { answers, phases, pnpm: await outcome(() => pid && process.kill(pid, 0)) }
        },
        rest.includes('sleep'),
      )
      return { ...seen, restored: desk.saved('package.json') === before, tries: desk.calls(/^add/).length }
    },
    expected: {
      answers: ['cancelled', 'cancelled', 'cancelled', 'not-running'],
      phases: ['installing 1/3', 'cancelling'],
      pnpm: 'ESRCH',
      restored: true,
      tries: 1,
    },
    control: { why: 'pnpm has ended by then.', given: { rest: 'exit 1' }, mustFail: ['answers', 'phases'] },
  }),

  trial({
    id: 'plugins/install-checked',
    claim:
      'An install is undone if the package or a plugin that it mounts excludes this DSH, if its patch is unsound, or if it brings two packages. What the registry says to be unfit is never fetched.',
    source,
    given: { range: '>=99' },
    async act(desk, { range }) {
      const engines = { dsh: range }
      desk.unpack('unfit', { engines })
      desk.unpack(
        'carrier',
        {},
        insert({ id: 'crew', name: 'cordis:group', group: true, config: [{ id: 'unfit', name: 'unfit/plugin.js' }] }),
      )
      desk.unpack('garbled', {}, [null] as never)
      desk.unpack('sound')
      const install = async (names: string[], viewed = 'exit 1'): Promise<string> => {
        desk.select({}, [])
        desk.pnpm(
          `case $1 in view) ${viewed};; add) ${recording(Object.fromEntries(names.map((name) => [name, '1'])))};; esac`,
        )
        const change = await desk.manage('installBundle', names[0])
        const commands = desk.calls(/^(add|install)/).map((call) => call.split(' ')[0])
        return `${outcomeOf(change)}, ${commands.join(' ')}, ${desk.saved('package.json') === manifest({})}`
      }
      const unfit = JSON.stringify([
        { name: 'sound', version: '0.9.0' },
        { name: 'sound', version: '1.0.0', engines },
      ])
      return {
        outcomes: await inTurn([['unfit'], ['carrier'], ['garbled'], ['sound', 'extra']], (names) => install(names)),
        foretold: await install(['sound'], `echo '${unfit}'`),
      }
    },
    expected: {
      outcomes: [
        'incompatible-version, add install, true',
        'incompatible-version, add install, true',
        'operation-error, add install, true',
        'ambiguous-install, add, true',
      ],
      foretold: 'incompatible-version, , true',
    },
    control: { why: 'The range admits this DSH.', given: { range: '*' }, mustFail: ['outcomes', 'foretold'] },
  }),

  trial({
    id: 'plugins/build-approvals',
    claim:
      'Install scripts that pnpm held back are recorded as undecided. Approving one leaves the others, and can neither undo a denial nor be a pattern.',
    source,
    given: { denied: 'false' },
    async act(desk, { denied }) {
      desk.save('pnpm-workspace.yaml', `allowBuilds:\n  denied: ${denied}\n  'all-*': set this to true or false\n`)
      desk.pnpm(failing('Ignored build scripts: a, b, denied, c*'))
      const install = (...approvedBuilds: string[]): Promise<Data> =>
        desk.manage('installBundle', 'tides', { approvedBuilds })
      const { pendingBuilds } = await install()
      return {
        pendingBuilds,
        refused: [await install('denied'), await install('all-*'), await install('b', 'other')].map(outcomeOf),
        left: (await install('a')).pendingBuilds,
        decided: desk.saved('pnpm-workspace.yaml')?.match(/\S+: (true|false)/g),
      }
    },
    expected: {
      pendingBuilds: ['a', 'b'],
      refused: Array(3).fill('stale-approval'),
      left: ['b'],
      decided: ['denied: false', 'a: true'],
    },
    control: {
      why: 'Nothing was denied.',
      given: { denied: 'set this to true or false' },
      mustFail: ['pendingBuilds', 'refused', 'decided'],
    },
  }),

  trial({
    id: 'plugins/install-waits-for-earlier',
    claim:
      'While pnpm runs, a private record in the profile names it. A record that cannot be read stops the next install before pnpm starts.',
    source,
    given: { file: 'run.json' },
    async act(desk, { file }) {
      const record = '.plugin-manager/run.json'
      desk.pnpm(`[ $1 = add ] || exit 1
        for try in $(seq 300); do grep -qs $$ ${record} && break; sleep 0.05; done; ls -l ${record}; exit 1`)
      const { packageResult } = await desk.manage('installBundle', 'tides')
      const after = desk.saved(record)
      desk.save(`.plugin-manager/${file}`, '{}')
      desk.pnpm('exit 1')
      await desk.manage('installBundle', 'tides')
      return { record: [packageResult.output.slice(0, 10), after], started: desk.calls(/^add/).length }
    },
    expected: { record: ['-rw-------', undefined], started: 0 },
    control: { why: 'The file has another name.', given: { file: 'other.json' }, mustFail: ['started'] },
  }),
]
