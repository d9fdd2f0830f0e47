// What a profile offers, and what is broken in it with none of the user's files.
import type { RowState } from '../../in-dsh/settings.ts'
import type { Survey } from '../../in-dsh/survey.ts'
import type { Runtime } from '../../runtimes/runtime.ts'
import { isLeftOut } from '../boot/rows.ts'
import { startWarm } from '../drivers/warm.ts'
import { kitRow } from '../home/kit-layer.ts'
import type { Launch } from '../home/options.ts'
import { findStockRow } from '../home/stock-rows.ts'
import type { Instance, Plan } from '../instance.ts'
import { withInstance } from '../open.ts'
import { type Ending, endingOf } from '../run.ts'
import { remembered } from './remember.ts'

export const STOCK_PROFILES = ['headless', 'web']

export type Offerings = Survey & { rows: RowState[] }

/** Boots a launch, takes no turn, and says what it offers and which config keys `modules` know. A failed boot throws. */
export async function survey(instance: Instance, launch: Launch, modules: string[] = []): Promise<Offerings> {
  const earlier = instance.notes('survey').length
  const patches = [...(launch.patches ?? []), [{ insert: [kitRow('survey', { modules })] }]]
  const starting = startWarm(instance, { ...launch, patches })
  const plan = instance.plans.at(-1) as Plan
  const { process } = await starting
  const found = await process.until('the survey', () => instance.notes<Survey>('survey')[earlier])
  await process.kill()
  return { ...found, rows: endingOf(plan, {}).rows }
}

/** A profile as DSH ships it; `undefined` if it does not boot. */
export function surveyStock(runtime: Runtime, profile: string): Promise<Offerings | undefined> {
  return remembered(runtime, `offerings-${profile}`, () =>
    withInstance(runtime, {}, (instance) => survey(instance, { profile })).catch(() => undefined),
  )
}

/** The rows that a boot left out, less the stock rows that this DSH leaves out anyway. */
export async function rowsToBlame(
  runtime: Runtime,
  { rows, boot }: Pick<Ending, 'rows' | 'boot'>,
): Promise<RowState[]> {
  const leftOut = rows.filter(isLeftOut)
  const isStock = ({ id, name }: RowState): boolean => findStockRow(runtime, id)?.name === name
  const profile = boot?.profile
  if (profile === 'bare' || !leftOut.some(isStock)) return leftOut
  const stock = await surveyStock(runtime, profile === 'web' ? profile : 'headless')
  const brokenAnyway = new Set(stock?.rows.filter(isLeftOut).map(({ id }) => id))
  return leftOut.filter((row) => !(isStock(row) && brokenAnyway.has(row.id)))
}
