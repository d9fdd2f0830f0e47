import { join } from 'node:path'
import { tempFolder } from '../process/temp.ts'
import type { SessionLog } from '../harness/session/log.ts'
import { writeText } from '../../files/files.ts'
import type { Result } from '../report/results.ts'
import { runScenarioFile } from '../testing/scenario/run.ts'
import { draftOf } from './draft.ts'
import { tryOut, toolsOf } from './try-out.ts'
import { type RecordedPlugin, scenarioText } from './scenario-text.ts'
import { withoutSecrets } from './secrets.ts'

export interface Recording {
  text: string
  executed: string[]
  replayed: string[]
  gaps: string[]
  /** The scenario's first run. */
  trial: Result[]
}

/** Makes a scenario of a session, for a file in `folder`, and runs it once. */
export async function record(
  log: SessionLog,
  plugins: RecordedPlugin[],
  dsh: string,
  folder: string,
): Promise<Recording> {
  const executed = plugins.length > 0 ? await toolsOf(plugins) : new Set<string>()
  const draft = draftOf({ ...log, events: withoutSecrets(log.events) }, executed)
  if (plugins.length > 0) await tryOut(draft, plugins)

  const aside = tempFolder('record')
  try {
    const file = join(aside.path, 'recorded.dsh.yaml')
    writeText(file, scenarioText(draft, plugins, dsh, aside.path))
    const trial = await runScenarioFile(file)
    const called = new Set(draft.turns.flatMap(({ calls }) => calls.map(({ tool }) => tool)))
    return {
      text: scenarioText(draft, plugins, dsh, folder),
      executed: [...executed].filter((tool) => called.has(tool)),
      replayed: Object.keys(draft.replay),
      gaps: draft.gaps,
      trial,
    }
  } finally {
    aside.remove()
  }
}
