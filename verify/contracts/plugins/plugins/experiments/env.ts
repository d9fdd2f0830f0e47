import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Context } from '@deepseek-ai/cordis'
import { loadLayeredEnv } from '@deepseek-ai/dsh-app-boot'
import { outcome } from '../../../../support/core/outcomes.ts'

/** Reads a project's `.env` as a launch does, once for each name. The values are empty, so none can steer anything. */
export async function envFiles(_ctx: Context, { folder, names }: { folder: string; names: string[] }): Promise<object> {
  const accepted = []
  for (const name of names) {
    writeFileSync(join(folder, '.env'), `${name}=\n`)
    const said = await outcome(() => loadLayeredEnv('dsh', folder))
    if (!said.includes(`"${name}"`)) accepted.push(name)
  }
  return { accepted }
}
