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
  /** Runs on the default runtime. It says what failed, or gives `undefined`. */
  run(): Promise<string | undefined>
  /** A quicker probe that looks for this failure, or a part of it. */
  narrowedTo?: (failure: string) => Probe
}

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
  return boots.map(([profile, { turn }]) => ({
    name: `the profile ${profile}`,
    async run() {
      await using dsh = await openDsh({ model: () => 'Hi.' })
      const ended = await turn(dsh).catch(messageOf)
      const [leftOut] = typeof ended === 'string' ? [] : await rowsToBlame(dsh.instance.runtime, ended)
      if (leftOut) return `the profile ${profile} leaves out ${leftOut.id}`
      return dsh.model.requests.length > 0 ? undefined : `the profile ${profile} does not reach the model`
    },
  }))
}

/** One for each scene, named after its first contract. A failure is the ids of contracts, with spaces between. */
export async function sceneProbes(runtime: Runtime, contracts: Contract[]): Promise<Probe[]> {
  const scenes = Map.groupBy(await supported(runtime, contracts, ({ needs = [] }) => needs), sceneOf)
  return [...scenes.values()].map((peers) => probeOf((peers[0] as Contract).id, peers))
}

function probeOf(name: string, peers: Contract[]): Probe {
  // One run of a long scene often shows several mutants, so all of its failures are followed up before the next.
  function narrowedTo(failure: string): Probe {
    const failing = peers.filter(({ id }) => failure.split(' ').includes(id))
    const fewer = failing.length < peers.length ? failing : failing.slice(0, 1)
    return probeOf(`${fewer.map(({ id }) => id).join(' ')} alone`, fewer)
  }
  return {
    name,
    narrowedTo: peers.length > 1 ? narrowedTo : undefined,
    async run() {
      const line = await lineOf(await resolveRuntime())
      const sceneRuns: SceneRuns = new Map()
      const failing: string[] = []
      for (const contract of peers)
        if (!passed(await attempt(line, contract, { sceneRuns, peers }))) failing.push(contract.id)
      return failing.join(' ') || undefined
    },
  }
}
