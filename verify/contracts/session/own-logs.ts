// Gives a trial a log service of its own on an empty folder, so that it can damage what it likes.
import type { Desk } from '../../support/trials/desk.ts'
import { inside, type Within } from '../../support/trials/inside.ts'
import type { Data } from '../../support/trials/plugin-desk.ts'

interface Logs {
  service: Data
  root: string
  /** Makes a log with these events, and gives its path. */
  store(header: object, events?: object[]): Promise<string>
  headers(): Promise<Data[]>
  events(id: string): Promise<Data[]>
}

/** Where `create` gives no handle, the service itself appends and reads. */
async function mountLogs({ ctx, agent, load }: Within, root: string, compression: string): Promise<[Logs, Data]> {
  const plugin: Data = await load('session-persistence-jsonl' as never)
  // It must hear no event, or it would also store another trial's session when a timer flushes that.
  const deaf = { on: () => () => {} }
  const apart = ctx.isolate('sessionPersistence').isolate('sessions').extend(deaf)
  const fiber = await apart.plugin(Object.getPrototypeOf(ctx.get('sessions')).constructor)
  const own = await apart.plugin(plugin.default ?? plugin, { root, compression })
  const service: Data = apart.get('sessionPersistence')
  const logs: Logs = {
    service,
    root,
    async store(more, events = [{ type: 'todo/write', seq: 0, time: 1, data: { todos: [] } }]) {
      const { version } = agent.session.header
      const header: Data = { version, createdAt: 1, ...(version > 1 && { isSeeded: false }), ...more }
      const log = await service.create(header)
      await (log?.append(events) ?? service.append(header.id, events))
      await log?.close()
      return service.locate(header).path
    },
    headers: async () => (await service.list()).map((one: Data) => one.header ?? one),
    async events(id) {
      if (!service.open) return (await service.readFrom(id, 0)).events
      const log = await service.open(id, 'read')
      return (await log.read().finally(() => log.close())).events
    },
  }
  return [logs, () => own.dispose().then(() => fiber.dispose())]
}

/** As `actInside`, with a log service on the desk's folder. */
export function actOnLogs<Result, Given>(
  compression: 'zstd' | 'none',
  work: (logs: Logs, within: Within, given: Given) => Promise<Result>,
): (desk: Desk, given: Given) => Promise<Result> {
  return (desk, given) =>
    inside(
      desk,
      async (within, all) => {
        const [mount, act] = all.sources.map((text) => new Function(`return ${text}`)())
        const [logs, unmount] = await mount(within, all.root, all.compression)
        return act(logs, within, all.given).finally(unmount)
      },
      { sources: [mountLogs, work].map(String), root: desk.at('logs'), compression, given },
    )
}
