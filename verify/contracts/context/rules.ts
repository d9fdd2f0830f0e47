import type { Run } from 'dsh-kit'
import { ofType, textOf } from '../../support/core/events.ts'
import type { PluginDesk } from '../../support/trials/plugin-desk.ts'

/** The instruction messages that a turn added. */
export function addedBy({ events }: Run): { text: string; changes: string[] }[] {
  return ofType(events, 'user/message')
    .filter(({ data }) => data.source.kind === 'agent-instructions')
    .map(({ data }) => ({
      text: textOf(data.content),
      changes: data.source.changes.map(({ action, path }: Record<string, string>) => `${action} ${path}`),
    }))
}

export const rulesIn = (run: Run): string[] => addedBy(run).flatMap(({ text }) => text.match(/(?<=RULE )\w+/g) ?? [])
export const changesIn = (run: Run): string[] => addedBy(run).flatMap(({ changes }) => changes)

export async function project(desk: PluginDesk, files: Record<string, string>, config: object = {}): Promise<void> {
  desk.write({ '.git/HEAD': '', ...files })
  await desk.mount('agent-instructions', config)
}
