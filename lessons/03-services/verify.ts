import { writeFileSync } from 'node:fs'
import { relative } from 'node:path'
import { callTool, defineLesson, definePart, type Grader, type Run, say } from 'dsh-kit'
import type { Inspection } from './probes/inspector.ts'

type Call = ReturnType<typeof callTool>

/** The services that some row waits for in vain. */
const lackedIn = ({ rows }: Run): string[] => rows.flatMap(({ waitsFor = [] }) => waitsFor)

async function turn({ open }: Grader, calls: Call[], options: Parameters<Grader['open']>[0]): Promise<Run> {
  const model = [...calls, say('Done.')]
  return (await open({ profile: 'bare', model, ...options })).headless('Look it up.')
}

function inspectionIn({ calls: [call] }: Run): Inspection {
  if (call?.error !== false) throw new Error(`The grader called ctx.glossary.lookUp, and got: ${call?.result}`)
  return JSON.parse(call.result ?? '')
}

const provider = definePart({
  name: 'provider',
  title: 'Provide a service',
  edit: ['glossary.ts'],
  steps: {
    provided: 'other plugins find the service "glossary"',
    known: "lookUp answers from the row's config",
    unknown: 'for any other term it answers undefined',
  },
  async grade(grader) {
    const { step, random, file, probe, booted } = grader
    const terms = { [random.token()]: random.words(4).join(' '), [random.token()]: random.words(3).join(' ') }
    const asked = [...Object.keys(terms), random.token(), 'constructor']
    const plugins = [{ use: file('glossary.ts'), config: { terms } }, probe('inspector')]
    const { meanings } = inspectionIn(booted(await turn(grader, [callTool('inspect', { terms: asked })], { plugins })))

    const advice = 'The name that you pass to super() is the one that counts. The `declare module` is only for types.'
    step('provided', advice).holds(meanings !== undefined, "ctx.get('glossary') gives the service", undefined)
    if (!meanings) return
    step('known', 'Keep `config.terms` in a field, and answer from that.').equal(
      meanings.slice(0, 2),
      Object.values(terms),
    )
    step('unknown', 'Every plain object has a "constructor". Use a Map, or Object.hasOwn.').equal(
      meanings.slice(2).map((meaning) => meaning ?? undefined),
      [undefined, undefined],
      `undefined for "${asked[2]}" and for "constructor"`,
    )
  },
})

const consumer = definePart({
  name: 'consumer',
  title: 'Use it from another plugin',
  edit: ['define.ts'],
  steps: {
    waits: 'with no glossary, define waits and offers no tool',
    asks: 'the tool answers from whichever plugin provides the glossary',
    'no-entry': 'it says so when the glossary has no entry',
  },
  async grade(grader) {
    const { step, random, file, probe, booted } = grader
    const [term, meaning, stranger] = [random.token(), random.words(5).join(' '), random.token()]
    const other = { use: probe('other-glossary'), config: { [term]: meaning } }
    const [alone, together] = await Promise.all([
      turn(grader, [], { plugins: [{ use: file('define.ts'), id: 'define' }], leavesOut: ['define'] }),
      turn(
        grader,
        [term, stranger].map((one) => callTool('define', { term: one })),
        { plugins: [file('define.ts'), other] },
      ),
    ])

    const [known, unknown] = booted(together).calls
    step('waits', "Add 'glossary' to `inject`. DSH then calls `apply` only once the service is there.").holds(
      lackedIn(alone).includes('glossary'),
      'DSH reports the row as pending, waiting for glossary',
      'the plugin started without it',
    )
    step('asks', 'Call ctx.glossary.lookUp(term). The grader mounts a provider of its own.').equal(
      known?.result,
      meaning,
    )
    step('no-entry', 'lookUp gives undefined for it, and a tool must return a value.').equal(
      unknown?.result,
      `No entry for "${stranger}".`,
    )
  },
})

const pending = definePart({
  name: 'pending',
  title: 'Diagnose a pending row',
  edit: ['team.patch.yml'],
  steps: {
    starts: 'with team.patch.yml, there is a glossary and no row stays pending',
    team: "define answers from the team's glossary",
  },
  async grade(grader) {
    const { step, file, probe, booted } = grader
    const patches = [file('cordis.patch.yml'), file('team.patch.yml')]
    const calls = [callTool('inspect'), callTool('define', { term: 'row' })]
    const run = await turn(grader, calls, { patches, plugins: [probe('inspector')], leavesOut: ['define'] })

    const [lacked] = lackedIn(run)
    const absence = (): string | undefined => (inspectionIn(booted(run)).meanings ? undefined : 'no glossary')
    const trouble = lacked ? `pending (waiting for service: ${lacked})` : absence()
    const advice =
      'No enabled row provides it. After part 1, see what --dump-config says on stderr about these patches.'
    if (!step('starts', advice).holds(!trouble, 'the service "glossary" runs, and every row starts', trouble)) return
    step('team', "Finish part 2 first. Then see that the glossary that is mounted has the team's terms.").equal(
      run.calls[1]?.result,
      'What the team has on Fridays.',
    )
  },
})

const reload = definePart({
  name: 'reload',
  title: 'Reload it while DSH runs',
  edit: ['reload.patch.yml', 'define.ts'],
  steps: {
    on: 'reload.patch.yml switches hot reload on',
    watched: 'it watches the folder that dsh was started in',
    reloaded: 'once glossary.ts is saved, the same process answers from the new code',
  },
  async grade({ open, file, folder, probe, step, random }) {
    const dsh = await open({
      profile: 'bare',
      rows: ['hmr'],
      cwd: folder,
      plugins: [probe('inspector')],
      // As on the headless profile, the row is there and off.
      patches: [[{ id: 'hmr', disabled: true }], file('cordis.patch.yml'), file('reload.patch.yml')],
      model: [callTool('inspect'), callTool('define', { term: 'row' }), say('Done.')],
    })
    const warm = await dsh.warm()
    const { watched = [] } = inspectionIn(await warm.run('Before.'))

    const on = step('on', 'The row "hmr" exists, and is disabled. Give it `disabled: false`, and a `root`.')
    if (!on.holds(watched.length > 0, 'hot reload watches a folder', 'it watches none')) return
    const isWatched = watched.some((root) => !relative(root, file('glossary.ts')).startsWith('..'))
    const advice = "A relative root starts at the profile's folder. Let DSH work the path out: !!js process.cwd()"
    if (!step('watched', advice).holds(isWatched, "a root that holds the lesson's files", watched)) return

    const meaning = random.token()
    writeFileSync(file('glossary.ts'), rewrittenProvider(meaning))
    await warm.process.prints(/the new glossary is up/)
    step(
      'reloaded',
      'Finish part 2, and ask ctx.glossary on each call. A module variable outlives the provider.',
    ).equal(
      (await warm.run('After.')).calls[1]?.result,
      meaning,
      `"${meaning}", from the code that the grader saved as glossary.ts`,
    )
  },
})

function rewrittenProvider(meaning: string): string {
  return `export function apply(ctx) {
  ctx.provide('glossary', { lookUp: () => '${meaning}' })
  ctx.inject(['glossary'], () => console.error('the new glossary is up'))
}
`
}

export default defineLesson({
  title: 'Services',
  parts: [provider, consumer, pending, reload],
  demo: { task: 'What is a row?', script: 'model.yaml', patches: ['cordis.patch.yml'] },
})
