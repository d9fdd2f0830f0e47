import { readdirSync, rmSync, writeFileSync } from 'node:fs'
import type { Data, PluginDesk } from '../../support/trials/plugin-desk.ts'
import { STORE } from './pictures.ts'

/** A store in the desk's own folder. */
export const ownStore = (desk: PluginDesk, config: object = {}): Promise<void> =>
  desk.mount(STORE, { dshHome: desk.path, ...config })
export const objectOf = (desk: PluginDesk, { attachmentId }: Data): string =>
  desk.at(`attachments/v1/objects/${attachmentId.slice(7, 9)}/${attachmentId.slice(7)}`)
export const filesIn = (desk: PluginDesk): number =>
  readdirSync(desk.path, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile()).length

export function replace(path: string, content: Buffer): void {
  rmSync(path)
  writeFileSync(path, content)
}
