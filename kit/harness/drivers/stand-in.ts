import { startMock } from '../../../mock-llm/index.ts'
import type { Settings } from '../../in-dsh/settings.ts'
import { standInLayer } from '../home/kit-layer.ts'
import { Lab } from '../home/lab.ts'
import type { Runtime } from '../../runtimes/runtime.ts'

const missingByRuntime = new WeakMap<Runtime, Promise<string[]>>()

/** Which of `--json`, `--session-id` and `stdin` the runtime's headless command lacks, by its own help. */
export function missingHeadlessParts(runtime: Runtime): Promise<string[]> {
  const missing = missingByRuntime.get(runtime) ?? readHelp(runtime).then(partsMissingFrom)
  missingByRuntime.set(runtime, missing)
  return missing
}

export function partsMissingFrom(help: string): string[] {
  const flags = ['--json', '--session-id'].filter((flag) => !help.includes(flag))
  // Reading stdin came with --json, and help need not mention it.
  return flags.includes('--json') && !/stdin/i.test(help) ? [...flags, 'stdin'] : flags
}

/** What the preload needs to let the kit's runner stand in, on these profiles, for a boot that uses a missing part. */
export async function standInSettings(lab: Lab, profiles: string[]): Promise<Pick<Settings, 'standIn'>> {
  const missing = await missingHeadlessParts(lab.runtime)
  return missing.length === 0 ? {} : { standIn: { missing, profiles, patch: lab.patchFile(standInLayer(lab.runtime)) } }
}

async function readHelp(runtime: Runtime): Promise<string> {
  const model = await startMock()
  const lab = new Lab(runtime, model)
  try {
    const launch = { profile: 'bare' }
    return (await lab.spawn(lab.planBoot(lab.compose(launch, 'headless'), ['--help'], launch)).exited()).stdout
  } finally {
    lab.temp.remove()
    await model.close()
  }
}
