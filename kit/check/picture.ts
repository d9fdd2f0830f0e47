// What a DSH offers, and which of its own parts work. It is taken in the same way with the plugin and without.
import { messageOf, EnvironmentError } from '../../files/errors.ts'
import type { WebDriver } from '../harness/drivers/web.ts'
import type { Run } from '../harness/run.ts'
import { remembered } from '../harness/survey/remember.ts'
import type { Inventory } from '../in-dsh/inspect.ts'
import { ProcessError, tail } from '../process/errors.ts'
import type { Runtime } from '../runtimes/runtime.ts'
import { hasCompleted } from './failures.ts'
import { Live } from './live.ts'
import { TASK, withDsh } from './model.ts'
import { type Offer, offerOf } from './offer.ts'
import { SAMPLE_FILE, sampleOf } from './sample-input.ts'
import type { RowState } from '../in-dsh/settings.ts'
import { SCOPE } from '../runtimes/packages.ts'

export interface Picture {
  offer: Offer
  inventory: Inventory
  /** The module of each active row, by its id. */
  rows: Record<string, string>
  /** For each stock tool that was called, its error, or `null`. */
  calls: Record<string, string | null>
  /** The same for each use of the web app. */
  web: Record<string, string | null>
}

/** Stock tools that do no harm, with what goes over the made-up input. */
const STOCK_CALLS: Record<string, object> = {
  read: {},
  write: { file_path: `another-${SAMPLE_FILE}` },
  bash: { command: 'echo example' },
}

/** `first` is a first turn of the live session. */
export async function takePicture(live: Live, first: Run): Promise<Picture> {
  const offer = offerOf(first, live.dsh)
  const wanted = offer.tools.flatMap(({ name, inputSchema }) => {
    const isStock =
      Object.hasOwn(STOCK_CALLS, name) && !first.sightings.some((one) => one.kind === 'tool' && one.name === name)
    return isStock
      ? { tool: name, input: { ...(sampleOf(inputSchema as object) as object), ...STOCK_CALLS[name] } }
      : []
  })
  const { calls, end } = wanted.length > 0 ? await live.turn(wanted) : first
  const errorOf = (tool: string): string | null => {
    const call = calls.find((one) => one.tool === tool)
    return end?.error?.message ?? (call?.result === undefined ? 'it gave no result' : call.error ? call.result : null)
  }
  return live.trying(async () => ({
    offer,
    inventory: await live.inspect('inventory'),
    rows: Object.fromEntries(first.rows.filter(isComparable).map(({ id, name }) => [id, name])),
    calls: Object.fromEntries(wanted.map(({ tool }) => [tool, errorOf(tool)])),
    web: live.profile === 'web' ? await useWebApp(await live.warm.web()) : {},
  }))
}

/** DSH mounts a few rows of its own under ids that it draws anew at each boot. */
function isComparable({ id, name, state }: RowState): boolean {
  return (
    state === 'active' &&
    !id.startsWith('kit-') &&
    !(name.startsWith(SCOPE) && /^[\da-f]{1,8}$/.test(id) && /\d|.{8}/.test(id))
  )
}

async function useWebApp(web: WebDriver): Promise<Picture['web']> {
  const uses = {
    async 'serve its page'() {
      const response = await web.fetch('/')
      if (!(await response.text()).includes('__DSH_BOOT__'))
        throw new Error(`/ gives status ${response.status} and another text`)
    },
    'list the sessions': () => web.sessionIds(),
    'list the commands': () => web.commands(),
    'list the settings': () => web.settings(),
    'list the models': () => web.models(),
    async 'take a turn'() {
      const run = await web.run(TASK)
      if (!hasCompleted(run)) throw new Error(run.end?.error?.message ?? `it ended as "${run.end?.kind}"`)
    },
  }
  const results: Picture['web'] = {}
  for (const [name, use] of Object.entries(uses)) {
    results[name] = await use().then(
      () => null,
      (error: unknown) => (error instanceof ProcessError ? Promise.reject(error) : messageOf(error)),
    )
  }
  return results
}

/** The same profile with none of the user's files. It throws if that takes no turn. */
export function stockPicture(runtime: Runtime, profile: string): Promise<Picture> {
  return remembered(runtime, `picture-${profile}`, () =>
    withDsh(runtime, async (dsh) => {
      try {
        const live = await Live.start(dsh, {}, profile)
        const first = await live.turn()
        if (!hasCompleted(first)) throw new Error(first.end?.error?.message ?? tail(first.stderr))
        return await takePicture(live, first)
      } catch (error) {
        throw new EnvironmentError(
          `DSH ${dsh.version} takes no turn on "${profile}", even with none of your files:\n${messageOf(error)}`,
        )
      }
    }),
  )
}
