// Many small claims to one boot. Each acts by itself on the running DSH, so a run plays only those that it judges.
import { type Context, type Contract, defineContract, defineScene, type Line, type Setup } from 'dsh-kit'

type Stated = Parameters<typeof defineContract>[0]
type Values = Record<string, unknown>

export interface Trial<Stage, Given, Seen> extends Pick<Stated, 'id' | 'claim' | 'source' | 'hazard' | 'needs'> {
  given?: Given
  /** Gives the observed values, by the names of their checks. */
  act(stage: Stage, given: Given): Promise<Seen>
  expected: NoInfer<Record<keyof Seen, unknown> | ((line: Line) => Record<keyof Seen, unknown>)>
  control: NoInfer<{
    why: string
    setup?: Setup
    given?: Partial<Given>
    mustFail: [keyof Seen & string, ...(keyof Seen & string)[]]
  }>
}

interface Boot<Stage> {
  setup?: Setup
  needs?: Contract['needs']
  leavesOut?: string[]
  /** Starts DSH, and gives a function that sets the stage for one trial. */
  start(context: Context<object>): Promise<(name: string) => Stage>
}

export type DefineTrial<Stage> = <Seen extends Values, Given extends object = object>(
  trial: Trial<Stage, Given, Seen>,
) => Contract

/** Gives a function that defines contracts, all of which share this boot. They act in the order of their ids. */
export function trialsOn<Stage>({ setup, needs, leavesOut, start }: Boot<Stage>): DefineTrial<Stage> {
  const trials = new Map<string, (stage: Stage, changes?: object) => Promise<Values>>()
  const scene = defineScene({
    setup,
    leavesOut,
    given: {} as { changes?: object },
    async play(context) {
      const { changes } = context.given
      const stageFor = await start(context)
      const seen: Record<string, PromiseSettledResult<Values> | undefined> = {}
      for (const [id, act] of [...trials].toSorted(([a], [b]) => (a < b ? -1 : 1)))
        if (context.ids.includes(id))
          [seen[id]] = await Promise.allSettled([act(stageFor(id.replace('/', '-')), changes)])
      return seen
    },
  })

  return ({ given, act, expected, control, ...stated }) => {
    trials.set(stated.id, (stage, changes) => act(stage, { ...given, ...changes } as NonNullable<typeof given>))
    return defineContract({
      needs,
      ...stated,
      scene,
      judge({ seen, check, line }) {
        const outcome = seen[stated.id]
        if (outcome?.status !== 'fulfilled') throw outcome?.reason
        for (const [name, value] of Object.entries(typeof expected === 'function' ? expected(line) : expected))
          check(name).equal(outcome.value[name], value)
      },
      control: { ...control, given: { changes: control.given } },
    })
  }
}

/** The message with which the work fails, or `undefined` if it does not. */
export function refusalOf(work: Promise<unknown>): Promise<string | undefined> {
  return work.then(
    () => undefined,
    (error: Error) => error.message,
  )
}

/** A set-up in which this row has this config. */
export function configured(id: string, config: object): Setup {
  return { patches: [[{ id, config }]] }
}
