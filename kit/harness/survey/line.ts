// Releases differ one feature at a time, so how to drive one is observed, never looked up by its version.
import { startMock } from '../../../mock-llm/index.ts'
import type { Survey } from '../../in-dsh/survey.ts'
import type { Runtime } from '../../runtimes/runtime.ts'
import { startWarm } from '../drivers/warm.ts'
import { kitRow, SERVER_MODULES } from '../home/kit-layer.ts'
import { Instance } from '../instance.ts'
import { buildLine, type Line, type Traits } from '../lines/line.ts'
import { remembered } from './remember.ts'

/** For the boot that observes them, and for a runtime that does not boot, which the health check then reports. */
const UNKNOWN: Traits = { stockWire: 'messages', providers: {}, needs: {} }

const lines = new WeakMap<Runtime, Promise<Line>>()

export function lineOf(runtime: Runtime): Promise<Line> {
  const line =
    lines.get(runtime) ??
    remembered(runtime, 'traits', () => observeTraits(runtime)).then((traits) => buildLine(runtime, traits ?? UNKNOWN))
  lines.set(runtime, line)
  return line
}

/** The kit's driver takes the turn, so that a fault in the headless runner is left for that area's contracts. */
async function observeTraits(runtime: Runtime): Promise<Traits | undefined> {
  const instance = new Instance(runtime, buildLine(runtime, UNKNOWN), await startMock({ script: ['Hi.'] }))
  try {
    const row = kitRow('survey', { modules: Object.values(SERVER_MODULES) })
    const warm = await startWarm(instance, { patches: [[{ insert: [row] }]] })
    const { services, needs } = await warm.process.until('the survey', () => instance.notes<Survey>('survey')[0])
    await warm.run('Say hi.')
    const [request] = instance.model.requests
    return request && { stockWire: request.wire, providers: services, needs }
  } catch {
    return undefined
  } finally {
    await instance.close()
  }
}
