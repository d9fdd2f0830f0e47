import type { Settings } from '../../in-dsh/settings.ts'
import { type Release, standInLayer } from '../home/kit-layer.ts'
import { remembered } from '../survey/remember.ts'
import { startMock } from '../../../mock-llm/index.ts'
import { Instance } from '../instance.ts'

/** Which of `--json`, `--session-id` and `stdin` the runtime's headless command lacks, by its own help. */
export async function missingHeadlessParts(release: Release): Promise<string[]> {
  return partsMissingFrom((await remembered(release.runtime, 'headless-help', () => readHelp(release))) ?? '')
}

function partsMissingFrom(help: string): string[] {
  const flags = ['--json', '--session-id'].filter((flag) => !help.includes(flag))
  // Reading stdin came with --json, and help need not mention it.
  return flags.includes('--json') && !/stdin/i.test(help) ? [...flags, 'stdin'] : flags
}

/** What the preload needs to let the kit's runner stand in, on these profiles, for a boot that uses a missing part. */
export async function standInSettings(instance: Instance, profiles: string[]): Promise<Pick<Settings, 'standIn'>> {
  const missing = await missingHeadlessParts(instance)
  return missing.length === 0
    ? {}
    : { standIn: { missing, profiles, patch: instance.patchFile(standInLayer(instance.line)) } }
}

async function readHelp({ runtime, line }: Release): Promise<string | undefined> {
  const instance = new Instance(runtime, line, await startMock())
  try {
    const launch = { profile: 'bare' }
    const plan = instance.planBoot(instance.compose(launch, 'headless'), ['--help'], launch)
    return (await instance.spawn(plan).exited()).stdout || undefined
  } finally {
    await instance.close()
  }
}
