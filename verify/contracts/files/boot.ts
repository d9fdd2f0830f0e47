import type { Line } from 'dsh-kit'
import { type Call, call, startDesks } from '../../support/trials/desk.ts'
import { INSIDE } from '../../support/trials/inside.ts'
import { trialsOn } from '../../support/trials/trials.ts'

const ROWS = ['sandbox-policy', 'fs-sandbox', 'fs-observation-policy', 'tool-fs', 'commands']

export const fileTrial = trialsOn({ setup: { profile: 'bare', rows: ROWS, patches: [INSIDE] }, start: startDesks })

export const searchTrial = trialsOn({
  setup: (line: Line) => ({
    profile: 'bare',
    rows: [...line.providersOf('subprocess'), 'tool-fs-search', 'spill-local', 'commands'],
    patches: [INSIDE],
    env: { RIPGREP_CONFIG_PATH: '.ripgreprc' },
  }),
  start: startDesks,
})

export const UNGUARDED = {
  why: 'The row `fs-observation-policy` is left out.',
  setup: { rows: ROWS.filter((id) => id !== 'fs-observation-policy') },
}

export const read = (file_path: string, window: object = {}): Call => call('read', { file_path, ...window })
export const write = (file_path: string, content: string): Call => call('write', { file_path, content })
export const edit = (file_path: string, old_string: string, new_string: string, more: object = {}): Call =>
  call('edit', { file_path, old_string, new_string, ...more })
