import { surfaceOf } from '../../../kit/diff/observed.ts'
import { Comparison } from '../../../kit/diff/surface/compare.ts'
import { resolveRuntime } from '../../../kit/runtimes/resolve.ts'

export const [OLD, NEW] = ['0.1.0-rc.8', '0.2.1-rc.2']

/** The two locked runtimes, as observed. Only the first call on a machine boots them. */
export async function lockedComparison() {
  const look = async (version) => surfaceOf(await resolveRuntime(version), () => {})
  return new Comparison(await look(OLD), await look(NEW))
}
