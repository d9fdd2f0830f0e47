import { appendFileSync, readdirSync } from 'node:fs'
import { callTool, defineLesson, definePart, type Grader, type Run, say } from 'dsh-kit'

const TICK_MS = 20
const NO_NETWORK = ['--prefer-offline', '--config.update-notifier=false']

/** The lines that the plugin said, under any label. */
function said(output: string): string[] {
  return output.split('\n').filter((line) => line.startsWith('['))
}

/** One turn with the learner's patch, and on top of it a config for their row. */
async function turn(grader: Grader, config: object, tools: string[], imports: string[] = []): Promise<Run> {
  const dsh = await grader.open({
    profile: 'bare',
    imports,
    plugins: [{ use: grader.probe('unloader'), config: { pauseMs: TICK_MS * 4 } }],
    patches: [grader.file('cordis.patch.yml'), [{ id: 'stopwatch', config }]],
    model: [...tools.map((tool) => callTool(tool)), say('Done.')],
  })
  return grader.booted(await dsh.headless('Go.'))
}

const mount = definePart({
  name: 'mount',
  title: 'Mount a plugin',
  edit: ['cordis.patch.yml', 'stopwatch/index.js'],
  steps: {
    mounted: 'the patch mounts the plugin',
    label: 'the config of the row "stopwatch" sets the label',
    calls: 'it says which tools the model calls',
  },
  async grade(grader) {
    const { step, random } = grader
    const label = random.token()
    const tools = random.words(random.int(2, 4))
    const run = await turn(grader, { label }, tools)
    const lines = said(run.stderr)

    const hasStarted = step(
      'mounted',
      said(run.stdout).length > 0
        ? 'Print with console.error: stdout belongs to the answer.'
        : 'A new row goes under `insert`. Without that, DSH looks for a row with this id, finds none, and says nothing.',
    ).holds(
      lines.some((line) => line.endsWith('] started')),
      'the plugin says "started" on stderr',
      run.stderr,
    )
    if (!hasStarted) return
    step(
      'label',
      'The grader patches the row whose id is "stopwatch". Its config is the second argument of `apply`.',
    ).equal(lines[0], `[${label}] started`)
    step('calls', "Say one line for each event of the type 'tool/call', and none for the other events.").equal(
      lines.filter((line) => line.includes('] called')).map((line) => line.replace(/^\[.*?\] /, '')),
      tools.map((tool) => `called ${tool}`),
    )
  },
})

const cleanUp = definePart({
  name: 'clean-up',
  title: 'Clean up after it',
  edit: ['stopwatch/index.js'],
  steps: {
    ticks: 'the timer runs while the plugin is loaded',
    stops: 'it says "stopped" when it is unloaded',
    silent: 'the timer is gone after that',
    exits: 'DSH exits by itself',
  },
  async grade(grader) {
    const { step } = grader
    const run = await turn(grader, { everyMs: TICK_MS }, ['unload'], [grader.probe('timer-watch')])
    const stretches = run.stderr.split('-- mark --')
    const [loaded = [], unloading = [], unloaded = []] = stretches.map(said)
    const has = (lines: string[], text: string): boolean => lines.some((line) => line.endsWith(`] ${text}`))

    const advice =
      loaded.length === 0
        ? 'The plugin is not mounted: finish part 1 first.'
        : 'The function that you give ctx.effect runs at once. Only the function that it returns waits for the unload.'
    const ticks = has(loaded, 'still running')
    if (!step('ticks', advice).holds(ticks, `"still running" every ${TICK_MS} ms, as everyMs says`, loaded)) return
    step('stops', 'Say it in the function that ctx.effect returns. A plugin can be unloaded while DSH goes on.').holds(
      has(unloading, 'stopped'),
      '"stopped", as DSH unloads the plugin in the middle of a turn',
      unloading,
    )
    step('silent', 'Call clearInterval. With unref() the process can exit, but until then the timer goes on.').equal(
      unloaded,
      [],
      'nothing more',
    )
    step(
      'silent',
      'Call clearInterval. A timer that only keeps quiet stays for ever, one more with each reload.',
    ).holds(stretches[2]?.includes('(the timer fired)') === false, 'the timer no longer fires', 'it still fires')
    step('exits', 'Plain DSH would hang here for ever. End all that you start.').equal(
      run.leaks,
      [],
      'nothing left open',
    )
  },
})

const bundle = definePart({
  name: 'bundle',
  title: 'Ship it as a bundle',
  edit: ['stopwatch/package.json', 'stopwatch/bundle.patch.yml'],
  steps: {
    declared: '"dsh plugin add" takes the package for a bundle',
    packed: 'its patch is in the packed package',
    runs: "the installed plugin runs, with no --patch of yours and none of the kit's aids",
  },
  async grade({ open, file, step, random, booted }) {
    // Only the copy that is packed prints this, so a row that points back into the course does not pass.
    const mark = random.token()
    appendFileSync(file('stopwatch/index.js'), `\nconsole.error('${mark}')\n`)
    const dsh = await open({ profile: 'bare', aids: false, model: [say('Done.')] })
    // With "file:", pnpm installs just the files that it would pack.
    const added = await dsh.cli(['plugin', '--profile', 'bare', 'add', `file:${file('stopwatch')}`, ...NO_NETWORK])
    const packed = step('packed', 'A package holds only what "files" in its package.json lists.')
    // DSH reads the patch of a bundle as it installs it, and takes the package back if the file is not there.
    const [, unpacked] = /failed to read overlay .*\/node_modules\/(.*?): Error: ENOENT/.exec(added.stderr) ?? []
    if (unpacked) {
      step('declared').holds(true, 'DSH looks for its patch', unpacked)
      packed.holds(false, `${unpacked} is installed`, 'DSH did not find it, and refused the package')
      return
    }
    if (added.exit !== 0) throw new Error(`"dsh plugin add" failed:\n${`${added.stdout}\n${added.stderr}`.trim()}`)

    const profile = JSON.parse(dsh.home.read('profiles/bare/package.json') ?? '{}')
    const [name = ''] = Object.keys(profile.dependencies ?? {})
    const advice = 'In package.json, add: "dsh": { "bundle": { "patch": "./bundle.patch.yml" } }'
    const { bundles } = profile.dsh.profile
    if (!step('declared', advice).includes(bundles, name, `${name} among the profile's bundles`)) return
    const installed = `profiles/bare/node_modules/${name}`
    const { patch } = JSON.parse(dsh.home.read(`${installed}/package.json`) ?? '{}').dsh.bundle
    const isPacked = packed.holds(
      dsh.home.has(`${installed}/${patch}`),
      `${patch} is installed`,
      readdirSync(dsh.home.at(installed)),
    )
    if (!isPacked) return

    const run = await dsh.headless('Go.')
    const runs = step(
      'runs',
      `In bundle.patch.yml, insert a row whose name is the package's: ${name}. DSH finds the rest of a package by that name.`,
    )
    if (/Cannot find module '.*' imported from .*\/profiles\/bare\/$/m.test(run.stderr)) {
      runs.holds(
        false,
        'DSH finds the plugin',
        "it looked for the row's name in the profile's folder, and found nothing",
      )
      return
    }
    const { stderr, leaks, rows } = booted(run)
    runs.holds(stderr.includes(mark) && stderr.includes('] started'), 'the installed copy says "started"', stderr)
    step('runs', "With no label in its config, the label is 'stopwatch'.").includes(stderr, '[stopwatch] started')
    const id = step('runs', 'Give the row the id "stopwatch" here too: that is how a user\'s patch sets the label.')
    const row = rows.find((one) => one.id === 'stopwatch')
    if (id.holds(row !== undefined, 'a row with the id "stopwatch"', 'there is none')) runs.equal(row?.name, name)
    step('runs', 'Finish part 2: plain DSH would hang.').equal(leaks, [], 'nothing left open')
  },
})

export default defineLesson({
  title: 'Plugins and patches',
  parts: [mount, cleanUp, bundle],
  demo: { task: 'When does the ferry leave?', script: 'model.yaml', patches: ['cordis.patch.yml'] },
})
