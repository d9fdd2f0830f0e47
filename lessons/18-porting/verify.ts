import { callTool, defineLesson, definePart, type Dsh, type Run, say, type WarmDriver } from 'dsh-kit'

type Call = ReturnType<typeof callTool>

const port = definePart({
  name: 'port',
  title: 'Port a 0.1 plugin',
  edit: ['recap/index.js', 'recap/package.json', 'recap/cordis.patch.yml'],
  steps: {
    loads: 'DSH loads the plugin',
    section: 'the turn runs, and the model is told to call recap',
    persona: "the bundle's persona reaches the model",
    recap: 'recap lists the calls that failed',
  },
  async grade({ open, file, probe, step, random, booted }) {
    const [first, good, second] = [random.token(), random.token(), random.token()]
    const dsh = await open({
      profile: 'bare',
      plugins: [file('recap'), { use: probe('chores'), config: { names: [first, good, second] } }],
      model: [
        callTool(first, { fail: true }),
        callTool(good),
        callTool(second, { fail: true }),
        callTool('recap'),
        say('Done.'),
      ],
    })
    const run = booted(await dsh.headless('Do your chores.'))
    step('loads').equal(run.rows.find(({ id }) => id === 'recap')?.state, 'active')
    const system = run.requests[0]?.system ?? `the turn failed: ${run.end?.error?.message}`
    const advice = 'A variable that DSH no longer has fails every turn. The model is told its folder anyway.'
    if (!step('section', advice).includes(system, 'call recap')) return
    step('persona', 'A config key that a row does not know is ignored in silence.').includes(
      system,
      'own up to your mistakes',
    )
    step('recap', "No error tells of this one: a result's `toolCallId` and `isError` have moved. See lesson 06.").equal(
      run.calls[3]?.result,
      `Failed: ${first}, ${second}`,
    )
  },
})

const quota = definePart({
  name: 'quota',
  title: 'From a blank page',
  edit: ['quota.ts'],
  steps: {
    limit: 'a call past the limit is refused, with the tool and the limit in the reason',
    others: 'a tool with no limit is not limited, and a limit of 0 allows no call',
    failures: 'a call that failed does not count',
    sessions: 'each session has its own quota',
    command: '/quota shows what is used',
    restart: 'what is used survives a restart',
    config: 'a limit that is no whole number from 0 up keeps the plugin from loading',
  },
  async grade({ open, file, probe, step, random }) {
    const [limited, banned, free] = [`z-${random.token()}`, `a-${random.token()}`, 'constructor']
    const limit = random.int(2, 4)
    const openWith = (limits: object, leavesOut: string[] = []): Promise<Dsh> =>
      open({
        profile: 'bare',
        rows: ['commands'],
        leavesOut,
        plugins: [
          { use: file('quota.ts'), id: 'quota', config: { limits } },
          { use: probe('chores'), config: { names: [limited, banned, free] } },
        ],
      })
    const dsh = await openWith({ [limited]: limit, [banned]: 0 })
    const uses = (count: number, tool = limited): Call[] => Array.from({ length: count }, () => callTool(tool))
    const ran = ({ calls }: Run): number => calls.filter(({ result }) => result === 'done').length
    function turn(warm: WarmDriver, sessionId: string, calls: Call[]): Promise<Run> {
      dsh.model.script([...calls, say('Done.')])
      return warm.run('Do your chores.', { sessionId })
    }

    const first = await dsh.warm()
    const spent = await turn(first, 'spent', uses(limit + 1))
    if (!step('limit').equal(ran(spent), limit, `with a limit of ${limit}, ${limit} of ${limit + 1} calls run`)) return
    step('limit').matches(
      spent.calls.at(-1)?.result,
      new RegExp(`${limited}.*\\b${limit}\\b|\\b${limit}\\b.*${limited}`),
    )
    const others = step('others', '0 is a limit too, and every plain object has a "constructor".')
    others.equal(
      ran(await turn(first, 'others', uses(limit + 1, free))),
      limit + 1,
      `all calls of the tool "${free}" run`,
    )
    others.equal(ran(await turn(first, 'others', uses(1, banned))), 0, 'no call runs with a limit of 0')

    const fresh = ran(await turn(first, 'partly', uses(1)))
    const failing = Array.from({ length: limit }, () => callTool(limited, { fail: true }))
    const afterFailures = ran(await turn(first, 'clumsy', [...failing, ...uses(1)]))
    step('sessions', 'Count in the session of the calling agent.').equal(fresh, 1, 'a first call in a new session runs')
    step('failures', 'A call is logged before it runs. Only its result says that it succeeded.').holds(
      afterFailures === 1 || fresh === 0,
      `a call after ${limit} failed ones runs`,
      'it was refused',
    )
    step('command').equal(
      (await first.command('/quota', { sessionId: 'partly' })).final,
      `${banned}: 0/0\n${limited}: 1/${limit}`,
    )
    await first.close()

    const second = await dsh.warm()
    await second.resume('partly')
    step('restart', "Memory is gone after a restart, and the session's log is not.").equal(
      ran(await turn(second, 'partly', uses(limit))),
      limit - 1,
      `${limit - 1} more calls run, since one ran before the restart`,
    )

    const bad = random.pick([-1, 1.5])
    const misconfigured = await openWith({ [limited]: bad }, ['quota'])
    const { rows } = await (await misconfigured.warm()).close()
    step('config', 'Export a `Config` schema.').equal(
      rows.find(({ id }) => id === 'quota')?.state,
      'failed',
      `"failed", for the limit ${bad}`,
    )
  },
})

export default defineLesson({ title: 'Porting, and a blank page', parts: [port, quota] })
