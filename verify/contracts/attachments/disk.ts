import { readdirSync, rmSync, statSync, writeFileSync } from 'node:fs'
import type { Data, Lab } from '../../support/trials/lab.ts'
import { STORE } from './pictures.ts'

export const modeOf = (path: string): string => (statSync(path).mode & 0o777).toString(8)

/** A store in the lab's own folder. */
export const ownStore = (lab: Lab, config: object = {}): Promise<void> =>
  lab.mount(STORE, { dshHome: lab.path, ...config })
export const objectOf = (lab: Lab, { attachmentId }: Data): string =>
  lab.at(`attachments/v1/objects/${attachmentId.slice(7, 9)}/${attachmentId.slice(7)}`)
export const filesIn = (lab: Lab): number =>
  readdirSync(lab.path, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile()).length

export function replace(path: string, content: Buffer): void {
  rmSync(path)
  writeFileSync(path, content)
}
