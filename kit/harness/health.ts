import { EnvironmentError, messageOf } from '../../files/errors.ts'
import { openDsh } from './dsh.ts'
import { tail } from '../process/errors.ts'
import type { Runtime } from '../runtimes/runtime.ts'

/**
 * Throws unless this DSH boots with none of the user's files and takes a turn as far as the model.
 * `--dump-config` would prove nothing: it works on installs that cannot boot.
 */
export async function assertBoots(runtime: Runtime, profile = 'headless'): Promise<void> {
  const dsh = await openDsh({ dsh: runtime.location, profile, model: ['hi'] })
  try {
    const cause = await dsh
      .headless('Say hi.')
      .then(({ stderr, exit }) => tail(stderr) || `it exited with ${exit}`, messageOf)
    // A fault in the headless runner alone is for that area's contracts to report.
    if (dsh.model.requests.length === 0)
      await dsh
        .warm()
        .then((warm) => warm.run('Say hi.'))
        .catch(() => {})
    if (dsh.model.requests.length > 0) return
    throw new EnvironmentError(
      `DSH ${runtime.version} at ${runtime.folder} does not boot, even with none of your files:\n${cause}`,
    )
  } finally {
    await dsh.close()
  }
}
