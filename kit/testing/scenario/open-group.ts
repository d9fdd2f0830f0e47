// The home and the processes of one group. A watch gets them ready while it waits for the next save.
import { NOTE_MODULES } from '../../harness/ahead.ts'
import { mergeLaunch } from '../../harness/home/options.ts'
import { StubFiles } from '../../harness/home/stub-files.ts'
import { defaults, withDefaults } from '../../process/defaults.ts'
import { openDsh } from '../dsh.ts'
import { Reopener } from '../reopen.ts'
import { Host } from './host.ts'
import type { Scenario } from './load.ts'
import type { TestOptions } from './result.ts'
import { writeFiles } from './set-up.ts'

/** Each holds two DSH processes in memory while nothing happens. */
const MOST_READY = 4

export type Group = [Scenario, ...Scenario[]]

export interface OpenGroup {
  host: Host
  stubs: StubFiles
  reopener: Reopener
}

export async function openGroup(group: Group, isShared: boolean, options: TestOptions): Promise<OpenGroup> {
  const dsh = await openDsh()
  try {
    writeFiles(dsh.home, group[0].home)
    const stubs = new StubFiles(dsh.instance)
    const host = new Host(dsh, group, stubs, { ...options, isShared })
    return { host, stubs, reopener: new Reopener(dsh.instance, host.plainLaunch, options.core) }
  } catch (error) {
    await dsh.close()
    throw error
  }
}

export class GroupsAhead {
  #ready = new Map<string, Promise<OpenGroup>>()
  #wanted = new Map<string, () => Promise<OpenGroup>>()

  /** The one that was got ready for the same set-up, else a new one. */
  async take(group: Group, isShared: boolean, options: TestOptions): Promise<OpenGroup> {
    const given = defaults()
    const instrument: TestOptions['instrument'] = (dsh) =>
      mergeLaunch({ imports: [NOTE_MODULES] }, options.instrument?.(dsh))
    const open = (): Promise<OpenGroup> =>
      withDefaults(given, () => openGroup(group, isShared, { ...options, instrument }))
    const key = keyOf(group, isShared)
    const ready = this.#ready.get(key)
    this.#ready.delete(key)
    const opened = await (ready ?? open())
    const { instance } = opened.host.dsh
    let modules: string[] = []
    instance.onClose(async () => void (modules = instance.notes<string[]>('modules')[0] ?? []))
    // A file that is copied into the home could change meanwhile.
    const isSteady = Object.values(group[0].home).every((content) => typeof content === 'string')
    if (isSteady && this.#wanted.size < MOST_READY) {
      this.#wanted.set(key, async () => {
        const next = await open()
        withDefaults(given, () => {
          next.host.startAhead(modules)
          next.reopener.prepare()
        })
        return next
      })
    }
    return opened
  }

  /** Call it after a run. It drops what that run did not take. */
  async getReady(): Promise<void> {
    if (this.#wanted.size === 0) return
    await Promise.allSettled([...this.#ready.values()].map(async (opened) => (await opened).host.dsh.close()))
    this.#ready = new Map([...this.#wanted].map(([key, prepare]) => [key, prepare()]))
    this.#wanted = new Map()
    await Promise.allSettled(this.#ready.values())
  }
}

/** All of a group that its home and processes depend on. */
function keyOf(group: Group, isShared: boolean): string {
  const [{ id, launch, home }] = group
  const uses = group.map(({ stubs, turns }) => [stubs, turns.map(({ action }) => [action.kind, action.text[0]])])
  return JSON.stringify([defaults(), id, launch, home, isShared, uses])
}
