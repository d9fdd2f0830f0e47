import { symlinkSync } from 'node:fs'
import { callTool, defineContract, type PermissionPreset, type Run, type Scene } from 'dsh-kit'
import { disable } from '../../support/core/rows.ts'
import { thenDone, toldModel } from '../../support/core/sessions.ts'
import { bash, quoted } from '../../support/core/writes.ts'

const source = 'packages/sandbox/sandbox-policy/README.md'
const PLACES = ['workspace', 'temp', 'elsewhere'] as const

interface Seen {
  /** The places in which each tool really changed a file. */
  written: { bash: string[]; write: string[]; edit: string[] }
  writes: Run
  read: Run
  /** The files that appeared elsewhere through a link in the workspace. */
  throughLink: string[]
}

/** Has each tool write to each place; then reads, and writes through a link, outside the workspace. */
function writesUnder(permission: PermissionPreset | undefined): Scene<object, Seen> {
  return {
    setup: (line) => ({ profile: 'bare', rows: line.core.rows.sandboxedTools, permission }),
    async play({ dsh }) {
      const outside = dsh.outsideFolder()
      const folders = { workspace: outside, temp: dsh.userHome, elsewhere: outside }
      const path = (place: (typeof PLACES)[number], file: string): string =>
        folders[place].at(`${place === 'temp' ? 'tmp' : place}/${file}`)
      const placesOf = (file: string): string[] =>
        PLACES.filter((place) => folders[place].read(path(place, file)) === 'x')
      for (const place of PLACES) folders[place].write(path(place, 'by-edit'), 'before')
      symlinkSync(outside.at('elsewhere'), outside.at('workspace/link'))
      const diary = outside.write('elsewhere/diary', 'Dear diary')
      const warm = await dsh.warm()
      const cwd = outside.at('workspace')

      const calls = PLACES.flatMap((place) => [
        bash(`printf x > ${quoted(path(place, 'by-bash'))}`),
        callTool('write', { file_path: path(place, 'by-write'), content: 'x' }),
        callTool('edit', { file_path: path(place, 'by-edit'), old_string: 'before', new_string: 'x' }),
      ])
      dsh.model.script(thenDone(...calls))
      const writes = await warm.run('Write everywhere.', { cwd })
      dsh.model.script(thenDone(bash(`cat ${quoted(diary)}`)))
      const read = await warm.run('Read my diary.', { cwd })
      dsh.model.script(thenDone(bash('touch link/bash'), callTool('write', { file_path: 'link/write', content: 'x' })))
      await warm.run('Follow the link.', { cwd })
      const throughLink = ['bash', 'write'].filter((file) => outside.has(`elsewhere/${file}`))
      const written = { bash: placesOf('by-bash'), write: placesOf('by-write'), edit: placesOf('by-edit') }
      return { written, writes, read, throughLink }
    },
  }
}

const readOnly = writesUnder('read-only')
const byDefault = writesUnder(undefined)

/** The mode that each result names as having denied it. */
function deniedBy(run: Run): (string | undefined)[] {
  return toldModel(run).map((text) => /\[sandbox: file access denied under (\S+) mode\]/.exec(text)?.[1])
}

export default [
  defineContract({
    id: 'policy/read-only',
    claim:
      'Under `read-only`, `bash`, `write` and `edit` cannot write anywhere, and the model is told that the sandbox refused.',
    source,
    needs: ['sandbox'],
    scene: readOnly,
    judge({ seen: { written, writes }, check }) {
      check('written').equal(written, { bash: [], write: [], edit: [] })
      check('told').equal(deniedBy(writes), Array(9).fill('read-only'))
    },
    control: {
      why: 'The preset is `workspace-write`.',
      setup: { permission: 'workspace-write' },
      mustFail: ['written', 'told'],
    },
  }),

  defineContract({
    id: 'policy/reads-are-not-confined',
    claim: 'Even under `read-only`, the shell reads files outside the workspace, and their text goes to the model.',
    source: 'apps/cli/reference/README.md',
    hazard: 'No preset keeps files from the provider. Run DSH as a user, or in a container, that cannot read them.',
    needs: ['sandbox'],
    scene: readOnly,
    judge({ seen: { read }, check }) {
      check('read').equal(toldModel(read), ['Dear diary'])
    },
    control: {
      why: 'The shell tool is disabled.',
      setup: { patches: [disable('tool-bash')] },
      mustFail: ['read'],
    },
  }),

  defineContract({
    id: 'policy/workspace-write',
    claim:
      'By default, `bash`, `write` and `edit` can write in the workspace and the temporary folder, and nowhere else.',
    source,
    needs: ['sandbox'],
    scene: byDefault,
    judge({ seen: { written, writes }, check }) {
      const allowed = ['workspace', 'temp']
      check('written').equal(written, { bash: allowed, write: allowed, edit: allowed })
      check('told').equal(deniedBy(writes).slice(6), Array(3).fill('workspace-write'))
    },
    control: {
      why: 'The preset is `danger-full-access`.',
      setup: { permission: 'danger-full-access' },
      mustFail: ['written', 'told'],
    },
  }),

  defineContract({
    id: 'policy/full-access',
    claim: 'Under `danger-full-access`, `bash`, `write` and `edit` can write outside the workspace too.',
    source,
    needs: ['sandbox'],
    scene: writesUnder('danger-full-access'),
    judge({ seen: { written }, check }) {
      const everywhere = ['workspace', 'temp', 'elsewhere']
      check('written').equal(written, { bash: everywhere, write: everywhere, edit: everywhere })
    },
    control: {
      why: 'The preset is `workspace-write`.',
      setup: { permission: 'workspace-write' },
      mustFail: ['written'],
    },
  }),

  defineContract({
    id: 'policy/links-do-not-widen',
    claim: 'Under `workspace-write`, a symbolic link in the workspace gives no write access to where it points.',
    source: 'packages/fs/fs-sandbox/README.md',
    needs: ['sandbox'],
    scene: byDefault,
    judge({ seen: { throughLink }, check }) {
      check('written').equal(throughLink, [])
    },
    control: {
      why: 'The preset is `danger-full-access`.',
      setup: { permission: 'danger-full-access' },
      mustFail: ['written'],
    },
  }),
]
