import type { Capability } from '../kit/harness/capabilities.ts'
import type { Dsh } from '../kit/testing/dsh.ts'
import type { DshOptions } from '../kit/testing/dsh.ts'
import type { Line } from '../kit/harness/lines/line.ts'
import type { Checker } from '../kit/testing/checks.ts'
import { forLine, type LineName, type PerLine } from '../kit/harness/lines/index.ts'

/** The handle's options, or a function that makes them for the line of DSH under test. */
export type Setup = DshOptions | ((line: Line) => DshOptions)

export interface Context<Given> {
  dsh: Dsh
  /** Inputs that a control may change. Assertions never read them, or the sabotage would change both sides. */
  given: Given
  /** What this DSH's line is expected to do, and what was observed of how to drive it. */
  line: Line
  /** The ids of the contracts that will judge this run: those that were selected, and whose needs are met. */
  ids: string[]
}

/** Something done to a real DSH. Contracts that name the same scene share one run of it. */
export interface Scene<Given, Seen> {
  setup?: Setup
  given?: Given
  /** The ids of the rows that are meant not to start. Any other that DSH leaves out fails the contract. */
  leavesOut?: string[]
  play(context: Context<Given>): Promise<Seen>
}

/** One sabotage of the set-up, under which the contract's own checks must fail. A crash or time-out does not count. */
export interface Control<Given> {
  why: string
  /** Replaces these keys of the set-up. */
  setup?: Setup
  /** Replaces these keys of `given`. */
  given?: Partial<Given>
  /** The names of the checks that must then fail. */
  mustFail: [string, ...string[]]
}

interface Claim<Given> {
  /** `area/name`. */
  id: string
  /** One sentence that someone's automation could depend on. */
  claim: string
  /** Where upstream states it. */
  source?: string
  /** Marks a behaviour that holds but hurts, and says what to do about it. */
  hazard?: string
  /** Without one of these the contract is `unsupported`. They also decide its `via`. */
  needs?: Capability[]
  control: Control<NoInfer<Given>>
  /** @internal Options that go under the set-up. */
  defaults?: DshOptions
}

/** A contract with a DSH of its own. */
export interface OwnContract<Given> extends Claim<Given>, Omit<Scene<Given, void>, 'play'> {
  run(context: Context<Given> & { check: Checker }): Promise<void>
}

/** A contract that judges what a shared scene saw. */
export interface SceneContract<Given, Seen> extends Claim<Given> {
  scene: Scene<Given, Seen>
  judge(view: { seen: Seen; check: Checker; line: Line }): void
}

/** A contract as it reads on one line. */
export type Contract = OwnContract<object> | SceneContract<object, unknown>

type Varying = 'claim' | 'hazard' | 'needs' | 'control'

/** A contract as it is written: where lines really differ, these keys take a value for each. */
type Stated<Kind> = Omit<Kind, Varying> & {
  [Key in keyof Kind as Key & Varying]: Kind[Key] | PerLine<Kind[Key]>
}

export function defineScene<Seen, Given extends object = object>(scene: Scene<Given, Seen>): Scene<Given, Seen> {
  return scene
}

export function defineContract<Given extends object = object, Seen = unknown>(
  contract: Stated<OwnContract<Given>> | Stated<SceneContract<Given, Seen>>,
): Contract {
  return contract as Contract
}

export function onLine(contract: Contract, name: LineName): Contract {
  const { claim, hazard, needs, control } = contract
  const varying = Object.entries({ claim, hazard, needs, control }).map(([key, value]) => [key, forLine(value, name)])
  return { ...contract, ...Object.fromEntries(varying) }
}

/** What is run for a contract: its shared scene, or else itself. */
export function sceneOf(contract: Contract): unknown {
  return 'scene' in contract ? contract.scene : contract
}
