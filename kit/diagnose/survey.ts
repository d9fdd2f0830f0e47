import { type Dsh, openDsh } from '../harness/dsh.ts'
import { kitRow } from '../harness/home/kit-layer.ts'
import type { Launch } from '../harness/home/options.ts'
import type { Runtime } from '../runtimes/runtime.ts'
import type { Survey } from '../in-dsh/survey.ts'

export const STOCK_PROFILES = ['headless', 'web']

/** Boots a launch, takes no turn, and says what it offers and which config keys `modules` know. A failed boot throws. */
export async function survey(dsh: Dsh, launch: Launch, modules: string[] = []): Promise<Survey & { stderr: string }> {
  const row = kitRow('survey', { modules })
  const warm = await dsh.warm({ ...launch, patches: [...(launch.patches ?? []), [{ insert: [row] }]] })
  const plan = dsh.lab.plans.at(-1)
  const found = await warm.process.until(
    'the survey',
    () =>
      plan?.reports().flatMap((entry) => (entry.type === 'note' && entry.topic === 'survey' ? [entry.data] : []))[0],
  )
  await warm.process.kill()
  return { ...(found as Survey), stderr: warm.process.stderr }
}

const stockSurveys = new Map<string, Promise<Survey | undefined>>()

/** A profile as DSH ships it, booted once for each process of the kit; `undefined` if it does not boot. */
export function surveyStock(runtime: Runtime, profile: string): Promise<Survey | undefined> {
  const key = `${profile} ${runtime.folder}`
  const found =
    stockSurveys.get(key) ??
    openDsh({ dsh: runtime.location }).then((dsh) =>
      survey(dsh, { profile })
        .catch(() => undefined)
        .finally(() => dsh.close()),
    )
  stockSurveys.set(key, found)
  return found
}
