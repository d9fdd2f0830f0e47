import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { callTool, defineLesson, definePart, type Grader, say } from 'dsh-kit'
import semver from 'semver'

const MANIFEST = 'step-count/package.json'
const NO_NETWORK = ['--prefer-offline', '--config.update-notifier=false']

const manifestOf = ({ file }: Grader): { engines?: { dsh?: string } } =>
  JSON.parse(readFileSync(file(MANIFEST), 'utf8'))

const packed = definePart({
  name: 'packed',
  title: 'Built and packed',
  edit: [MANIFEST],
  steps: {
    built: 'packing a fresh checkout builds it, and packs what was built',
    runs: 'the installed package runs in plain DSH',
  },
  async grade({ open, file, folder, step }) {
    rmSync(join(folder, 'step-count/lib'), { recursive: true, force: true })
    const dsh = await open({ profile: 'bare', aids: false, model: [callTool('step_count'), say('Done.')] })
    const args = ['pack', '--pack-destination', dsh.workspace.path]
    const packing = await dsh.spawn({ command: 'pnpm', args, cwd: file('step-count'), env: await dsh.shell() }).exited()
    const tarball = readdirSync(dsh.workspace.path).find((name) => name.endsWith('.tgz'))
    if (!tarball) throw new Error(`"pnpm pack" failed:\n${packing.stdout}${packing.stderr}`.trim())

    const advice = 'Have the script "prepack" run the build, and list "lib" under "files".'
    if (
      !step('built', advice).holds(/^lib\/index\.js$/m.test(packing.stdout), 'lib/index.js is packed', packing.stdout)
    )
      return
    const added = await dsh.cli(['plugin', '--profile', 'bare', 'add', dsh.workspace.at(tarball), ...NO_NETWORK])
    if (added.exit !== 0) throw new Error(`"dsh plugin add" failed:\n${added.stdout}${added.stderr}`.trim())
    step('runs', 'Point "exports" at the built file, and keep the patch among the "files".').equal(
      (await dsh.headless('How far are we?')).calls[0]?.result,
      'Steps: 1',
    )
  },
})

const range = definePart({
  name: 'range',
  title: 'A true version range',
  edit: [MANIFEST],
  steps: {
    declared: 'the package says which DSH it is for',
    admits: 'this DSH loads it',
    older: 'the range excludes 0.1, where the plugin cannot work',
    newer: 'it excludes 0.3 and its prereleases, which nobody has tried',
  },
  async grade(grader) {
    const { open, file, step } = grader
    const declared = manifestOf(grader).engines?.dsh ?? ''
    const isRange = declared !== '' && semver.validRange(declared) !== null
    if (!step('declared', 'Add "engines": { "dsh": RANGE }.').holds(isRange, 'a version range', declared)) return

    const row = { id: 'step-count', name: file('step-count/src/index.ts') }
    const dsh = await open({ profile: 'bare', patches: [[{ insert: [row] }]], leavesOut: [row.id], model: ['Done.'] })
    const { state, error } = (await dsh.headless('Hello.')).rows.find(({ id }) => id === row.id) ?? {}
    const advice = `A prerelease comes before its release: ${dsh.version} is below 0.2.1.`
    step('admits', advice).holds(state === 'active', `DSH ${dsh.version} loads the plugin`, error ?? state)

    // DSH's gate counts prereleases in the same way.
    const admitted = (...versions: string[]): string[] =>
      versions.filter((version) => semver.satisfies(version, declared, { includePrerelease: true }))
    step('older', 'The plugin calls snapshotEvents, which 0.1.0-rc.8 lacks.').equal(admitted('0.1.0-rc.8'), [])
    step('newer', '"<0.3.0" admits 0.3.0-rc.1, which comes before it. "<0.3" does not.').equal(
      admitted('0.3.0-rc.1', '0.3.0', '1.0.0'),
      [],
    )
  },
})

const ci = definePart({
  name: 'ci',
  title: 'Tested in CI',
  edit: ['step-count/steps.dsh.yaml', 'step-count/ci.sh'],
  steps: {
    miscounts: 'ci.sh fails for a plugin that miscounts',
    unpackable: 'it fails for a package that lacks its code',
    passes: 'it passes for yours',
  },
  async grade(grader) {
    const { open, file, run, step, timeoutMs } = grader
    const dsh = await open()
    const ciScript = (): ReturnType<Grader['run']> =>
      run(dsh, 'step-count/ci.sh', { shell: false, timeoutMs: 6 * timeoutMs })
    async function failsWith(name: string, text: string): Promise<boolean> {
      const before = readFileSync(file(name))
      writeFileSync(file(name), text)
      const { exit } = await ciScript()
      writeFileSync(file(name), before)
      return exit !== 0
    }

    const source = 'step-count/src/index.ts'
    const miscounting = readFileSync(file(source), 'utf8').replace('Steps: ${steps}', 'Steps: ${1}')
    const miscounts = step('miscounts', 'Run the scenario, and have it expect the `result` of both calls.')
    if (!miscounts.holds(await failsWith(source, miscounting), 'a failure when each answer is "Steps: 1"', 'exit 0'))
      return

    const hollow = JSON.stringify({ ...manifestOf(grader), files: ['cordis.patch.yml'] })
    const unpackable = step('unpackable', 'A scenario runs your source. `dsh-kit check .` installs what users get.')
    if (!unpackable.holds(await failsWith(MANIFEST, hollow), 'a failure when "files" lists only the patch', 'exit 0'))
      return

    const { exit, stdout, stderr } = await ciScript()
    step('passes', 'Finish parts 1 and 2 first.').holds(exit === 0, 'exit 0', `${stdout}${stderr}`.slice(-1200))
  },
})

export default defineLesson({ title: 'Shipping a plugin', parts: [packed, range, ci] })
