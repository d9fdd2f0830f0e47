// A boot in which one row is slow, with no gate of the kit's in front of the server.
import { extname, join } from 'node:path'
import { setTimeout as pause } from 'node:timers/promises'
import type { Dsh, DshOptions, Line } from 'dsh-kit'
import { Wire } from './wire.ts'

/** For an answer that was on its way when the server had answered a later request. */
const GRACE_MS = 300

/** Where DSH ships no profile for the server, the kit's row for it loses its `inject`. */
export function withSlowRow(serverRow: string, config?: { detached: boolean }): (line: Line) => DshOptions {
  const use = join(import.meta.dirname, 'plugins', `slow-greet${extname(import.meta.filename)}`)
  return ({ shipsSdkProfiles }) => ({
    plugins: [{ use, config }],
    model: () => 'Hi.',
    ...(!shipsSdkProfiles && { profile: 'bare', patches: [[{ id: serverRow, inject: [] }]] }),
  })
}

export interface Race {
  /** Whether `initialize` was answered while the row was still loading. */
  answeredEarly: boolean
  /** Whether the model was offered the row's tool in the first turn, and in one after the boot. */
  offered: boolean[]
}

/** Prompts as soon as `initialize` is answered. With `isSlow: false` the row has loaded before anything is sent. */
export async function race(
  dsh: Dsh,
  driver: 'sdk' | 'acp',
  client: { isSlow: boolean; hello: object; turn(wire: Wire, id: string): Promise<unknown> },
): Promise<Race> {
  const { workspace } = dsh
  const wire = new Wire(dsh, driver)
  const finishBoot = (): Promise<unknown> => {
    workspace.write('go-on', '')
    return wire.process.until('the slow row to load', () => workspace.has('loaded'))
  }
  await wire.process.until('the slow row to start', () => workspace.has('loading'))
  if (!client.isSlow) await finishBoot()
  const hello = wire.call('hello', 'initialize', client.hello)
  await wire.call('fence', 'nope')
  const isAnswered = await Promise.race([hello.then(() => true), pause(GRACE_MS, false)])
  const answeredEarly = isAnswered && !workspace.has('loaded')
  if (!isAnswered) await finishBoot()
  await hello
  await client.turn(wire, 'first')
  await finishBoot()
  await client.turn(wire, 'later')
  return { answeredEarly, offered: dsh.model.requests.map(({ tools }) => tools.some(({ name }) => name === 'greet')) }
}
