import type { Context, Launch, WarmDriver } from 'dsh-kit'

/** `stock` is DSH's own adapter; `general` is the one for other providers, on the other wire. */
export const ADAPTERS = ['stock', 'general'] as const

export type PerAdapter<Value> = Record<(typeof ADAPTERS)[number], Value>

/** Does the same in one process for each adapter. */
export async function onEachAdapter<Value>(
  { dsh, line }: Omit<Context<unknown>, 'given'>,
  play: (warm: WarmDriver) => Promise<Value>,
  launch: Launch = {},
): Promise<PerAdapter<Value>> {
  const stock = await play(await dsh.warm({ ...launch, wire: line.stockWire }))
  const general = await play(await dsh.warm({ ...launch, wire: line.stockWire === 'chat' ? 'messages' : 'chat' }))
  return { stock, general }
}
