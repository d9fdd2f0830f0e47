// Many small claims to one boot. Each acts by itself on the running DSH, so a run plays only those that it judges.
import { type Context, type Contract, defineContract, defineScene, type Line, type Setup } from 'dsh-kit'

type Stated = Parameters<typeof defineContract>[0]
type Values = Record<string, unknown>

export interface Trial<Subject, Given, Seen> extends Pick<Stated, 'id' | 'claim' | 'source' | 'hazard' | 'needs'> {
  given?: Given
  /** Gives the observed values, by the names of their checks. */
  act(subject: Subject, given: Given): Promise<Seen>
  expected: NoInfer<Record<keyof Seen, unknown> | ((line: Line) => Record<keyof Seen, unknown>)>
  control: NoInfer<{
    why: string
    setup?: Setup
    given?: Partial<Given>
    mustFail: [keyof Seen & string, ...(keyof Seen & string)[]]
  }>
}

interface Boot<Subject> {
  setup?: Setup
  needs?: Contract['needs']
  leavesOut?: string[]
  /** Starts DSH, and gives a function that makes what one trial acts on, such as a desk. */
  start(context: Context<object>): Promise<(name: string) => Subject>
}

export type DefineTrial<Subject> = <Seen extends Values, Given extends object = object>(
  trial: Trial<Subject, Given, Seen>,
) => Contract

/** Gives a function that defines contracts, all of which share this boot. They act in the order of their ids. */
export function trialsOn<Subject>({ setup, needs, leavesOut, start }: Boot<Subject>): DefineTrial<Subject> {
  const trials = new Map<string, (subject: Subject, changes?: object) => Promise<Values>>()
  const scene = defineScene({
    setup,
    leavesOut,
    given: {} as { changes?: object },
    async play(context) {
      const { changes } = context.given
      const subjectFor = await start(context)
      const seen: Record<string, PromiseSettledResult<Values> | undefined> = {}
      for (const [id, act] of [...trials].toSorted(([a], [b]) => (a < b ? -1 : 1)))
        if (context.ids.includes(id))
          [seen[id]] = await Promise.allSettled([act(subjectFor(id.replace('/', '-')), changes)])
      return seen
    },
  })

  return ({ given, act, expected, control, ...stated }) => {
    trials.set(stated.id, (subject, changes) => act(subject, { ...given, ...changes } as NonNullable<typeof given>))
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

/** A set-up in which this row has this config. */
export function configured(id: string, config: object): Setup {
  return { patches: [[{ id, config }]] }
}

/** Maps one item after another. */
export async function inTurn<Item, Value>(items: Item[], work: (item: Item) => Promise<Value>): Promise<Value[]> {
  const values: Value[] = []
  for (const item of items) values.push(await work(item))
  return values
}
