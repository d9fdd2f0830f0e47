// What is run against a mutant: the boots of the stock profiles, and the catalogue's scenes.
import { messageOf } from '../files/errors.ts'
import { type Capability, presenceOf } from '../kit/harness/capabilities.ts'
import type { Run } from '../kit/harness/run.ts'
import { lineOf } from '../kit/harness/survey/line.ts'
import { rowsToBlame } from '../kit/harness/survey/stock.ts'
import { resolveRuntime } from '../kit/runtimes/resolve.ts'
import type { Runtime } from '../kit/runtimes/runtime.ts'
import { type Dsh, openDsh } from '../kit/testing/dsh.ts'
import { attempt, passed, type SceneRuns } from '../verify/attempt.ts'
import { type Contract, sceneOf } from '../verify/contract.ts'

export interface Probe {
  name: string
  /** Where upstream states its claims. */
  sources: string[]
  /** Runs on the default runtime. */
  run(): Promise<Failure[]>
}

export interface Failure {
  /** A contract's id, or what is wrong with a boot. */
  what: string
  /** The quickest probe that looks for it. */
  probe: Probe
}

/** A scene is played in parts of at most this many contracts, so that a failure is cheap to follow up. */
const PART_SIZE = 15

const STOCK_BOOTS: Record<string, { needs: Capability[]; turn(dsh: Dsh): Promise<Pick<Run, 'rows' | 'boot'>> }> = {
  headless: { needs: ['headless'], turn: (dsh) => dsh.headless('Say hi.') },
  web: { needs: ['web'], turn: async (dsh) => (await dsh.web()).run('Say hi.') },
  sdk: { needs: ['sdk-profiles', 'sdk'], turn: async (dsh) => (await dsh.sdk({ profile: 'sdk' })).run('Say hi.') },
  acp: {
    needs: ['sdk-profiles', 'acp'],
    async turn(dsh) {
      const editor = await dsh.acp({ profile: 'acp' })
      await editor.prompt(await editor.newSession(), 'Say hi.')
      return { rows: [] }
    },
  },
}

async function supported<Item>(
  runtime: Runtime,
  items: Item[],
  needsOf: (item: Item) => Capability[],
): Promise<Item[]> {
  const presences = await Promise.all(
    items.map((item) => Promise.all(needsOf(item).map((need) => presenceOf(runtime, need)))),
  )
  return items.filter((_item, at) => presences[at]?.every(Boolean))
}

/** A boot fails if it leaves a row out, or if its first turn does not get as far as the model. */
export async function bootProbes(runtime: Runtime): Promise<Probe[]> {
  const boots = await supported(runtime, Object.entries(STOCK_BOOTS), ([, { needs }]) => needs)
  return boots.map(([profile, { turn }]) => {
    const name = `the profile ${profile}`
    const probe: Probe = {
      name,
      sources: [],
      async run() {
        await using dsh = await openDsh({ model: () => 'Hi.' })
        const ended = await turn(dsh).catch(messageOf)
        const [leftOut] = typeof ended === 'string' ? [] : await rowsToBlame(dsh.instance.runtime, ended)
        if (leftOut) return [{ what: `${name} leaves out ${leftOut.id}`, probe }]
        return dsh.model.requests.length > 0 ? [] : [{ what: `${name} does not reach the model`, probe }]
      },
    }
    return probe
  })
}

/** One for each part of a scene, named after its first contract. */
export async function sceneProbes(runtime: Runtime, contracts: Contract[]): Promise<Probe[]> {
  const scenes = Map.groupBy(await supported(runtime, contracts, ({ needs = [] }) => needs), sceneOf)
  return [...scenes.values()].flatMap((peers) => {
    const count = Math.ceil(peers.length / PART_SIZE)
    const parts = Map.groupBy(peers, (_contract, at) => Math.floor((at * count) / peers.length))
    return [...parts.values()].map((part) => probeOf((part[0] as Contract).id, part))
  })
}

function probeOf(name: string, peers: Contract[]): Probe {
  const probe: Probe = {
    name,
    sources: peers.flatMap(({ source }) => source ?? []),
    async run() {
      const line = await lineOf(await resolveRuntime())
      const sceneRuns: SceneRuns = new Map()
      const failures: Failure[] = []
      for (const contract of peers) {
        if (passed(await attempt(line, contract, { sceneRuns, peers }))) continue
        const { id } = contract
        failures.push({ what: id, probe: peers.length > 1 ? probeOf(`${id} alone`, [contract]) : probe })
      }
      return failures
    },
  }
  return probe
}
