import { EnvironmentError, messageOf } from '../../files/errors.ts'
import { runHeadless } from './drivers/headless.ts'
import { startWarm } from './drivers/warm.ts'
import { withInstance } from './open.ts'
import { tail } from '../process/errors.ts'
import type { Runtime } from '../runtimes/runtime.ts'

const trials = new Map<string, Promise<void>>()

/**
 * Throws unless this DSH boots with none of the user's files and takes a turn as far as the model.
 * `--dump-config` would prove nothing: it works on installs that cannot boot.
 */
export function assertBoots(runtime: Runtime, profile = 'headless'): Promise<void> {
  const key = `${profile} ${runtime.folder}`
  const trial = trials.get(key) ?? tryBoot(runtime, profile)
  trials.set(key, trial)
  return trial
}

function tryBoot(runtime: Runtime, profile: string): Promise<void> {
  return withInstance(runtime, { model: ['hi'] }, async (instance) => {
    const { model } = instance
    let cause = ''
    const note = (error: unknown): void => void (cause ||= messageOf(error))
    if (profile !== 'web') {
      const run = runHeadless(instance, 'Say hi.', { profile })
      await run.then(({ stderr, exit }) => note(tail(stderr) || `it exited with ${exit}`), note)
    }
    // A fault in the headless runner alone is for that area's contracts to report.
    if (model.requests.length === 0)
      await startWarm(instance, { profile })
        .then((warm) => warm.run('Say hi.'))
        .then(({ end }) => note(`its turn ended as ${end?.error?.message ?? end?.kind}`), note)
    if (model.requests.length > 0) return
    throw new EnvironmentError(
      `DSH ${runtime.version} at ${runtime.folder} does not boot${profile === 'web' ? ' its web app' : ''}, even with none of your files:\n${cause}`,
    )
  })
}
