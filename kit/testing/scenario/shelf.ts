import { existsSync, mkdirSync, readdirSync, renameSync } from 'node:fs'
import { join } from 'node:path'
import type { Instance } from '../../harness/instance.ts'

/** DSH looks for each new session's id in every stored workspace, so finished sessions wait out of its sight. */
export function shelveSessions(instance: Instance, shelf: number): void {
  moveAll(instance.home.at('sessions'), instance.root.at(`shelved/${shelf}`))
}

export function restoreSessions(instance: Instance, shelf: number): void {
  moveAll(instance.root.at(`shelved/${shelf}`), instance.home.at('sessions'))
}

function moveAll(from: string, to: string): void {
  mkdirSync(to, { recursive: true })
  for (const name of existsSync(from) ? readdirSync(from) : []) {
    if (existsSync(join(to, name))) continue
    renameSync(join(from, name), join(to, name))
  }
}
