// The tool `greet`, in a row that goes on loading until the file `go-on` exists.
import { existsSync, writeFileSync } from 'node:fs'
import { setTimeout as pause } from 'node:timers/promises'
import type { Context } from '@deepseek-ai/cordis'
import type {} from '@deepseek-ai/dsh-llm'
import { apply as addGreet } from './greet.ts'

export const name = 'slow-greet'
export const inject = ['tools', 'llm', 'agentLoop']

/** With `detached`, the loader takes the row for loaded while it still waits. */
export async function apply(ctx: Context, { detached = false } = {}): Promise<void> {
  const loading = load(ctx)
  if (!detached) await loading
}

async function load(ctx: Context): Promise<void> {
  // Only this row is to be late, so it first lets the adapter load.
  while (ctx.llm.listProviders().length === 0) await pause(10)
  writeFileSync('loading', '')
  while (!existsSync('go-on')) await pause(10)
  addGreet(ctx)
  writeFileSync('loaded', '')
}
