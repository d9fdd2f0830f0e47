import { randomUUID } from 'node:crypto'
import { mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, resolve } from 'node:path'
import type { Desk } from '../../support/trials/desk.ts'
import { inside } from '../../support/trials/inside.ts'
import { PROFILE, profileTrial as trial, SHIPPED } from './boot.ts'

const source = 'packages/boot/app-boot/README.md'

const PROBE = `import { createRequire } from 'node:module'
const require = createRequire(import.meta.url)
async function whose(load) {
  try {
    return (await load()).from ?? 'dsh'
  } catch (error) {
    return error.message.includes(import.meta.filename) ? error.code.replace(/^ERR_/, '') : 'blames another file'
  }
}
export const probe = async (name) => [await whose(() => import(name)), await whose(() => require(name))]`

/** Whose copy of a package a file in this folder gets. It is one answer if `import` and `require` agree. */
async function whose(desk: Desk, folder: string, name = SHIPPED): Promise<string> {
  const file = resolve(desk.dsh.home.path, folder, `${randomUUID()}.mjs`)
  mkdirSync(dirname(file), { recursive: true })
  writeFileSync(file, PROBE)
  const answers = await inside(desk, async (_within, asked) => (await import(asked.file)).probe(asked.name), {
    file,
    name,
  })
  rmSync(file)
  return [...new Set(answers)].join(' and ')
}

const MISSING = 'MODULE_NOT_FOUND'

export default [
  trial({
    id: 'composition/installed-imports',
    claim:
      "An installed plugin gets DSH's copy of a package of DSH's, by `import`, `require` or an alias, unless it brings its own. A copy above the profiles does not replace it.",
    source,
    given: { plugin: 'plain' },
    async act(desk, { plugin }) {
      const folder = `${PROFILE}/node_modules/${plugin}`
      return {
        shipped: await whose(desk, folder),
        alias: await whose(desk, folder, '#paths'),
        own: await whose(desk, `${PROFILE}/node_modules/hoarder`),
        above: await whose(desk, folder, 'kit-above'),
        missing: await whose(desk, folder, 'kit-absent'),
        'other-profile': await whose(desk, 'profiles/other'),
      }
    },
    expected: { shipped: 'dsh', alias: 'dsh', own: 'own', above: 'above', missing: MISSING, 'other-profile': 'dsh' },
    control: { why: 'The plugin brings a copy.', given: { plugin: 'hoarder' }, mustFail: ['shipped', 'alias'] },
  }),

  trial({
    id: 'composition/linked-imports',
    claim: {
      '0.2':
        "A linked plugin gets DSH's copy of each package that it names as a peer, even over its own, and of no other.",
      '0.1': "A linked plugin gets only the packages that it brings, and none of DSH's, peer or not.",
    },
    source,
    given: { scoped: '@kit/linked' },
    act: async (desk, { scoped }) => ({
      peer: await whose(desk, desk.dsh.workspace.at('linked-peer/lib')),
      scoped: await whose(desk, desk.dsh.workspace.at(scoped)),
      'no-peer': await whose(desk, desk.dsh.workspace.at('linked-copy')),
      neither: await whose(desk, desk.dsh.workspace.at('linked-bare')),
    }),
    expected: (line) => ({
      ...line.pick({ '0.2': { peer: 'dsh', scoped: 'dsh' }, '0.1': { peer: 'own', scoped: MISSING } }),
      'no-peer': 'own',
      neither: MISSING,
    }),
    control: {
      why: 'The plugin brings a copy, and names no peer.',
      given: { scoped: 'linked-copy' },
      mustFail: ['scoped'],
    },
  }),

  trial({
    id: 'composition/bundle-dependencies',
    claim: {
      '0.2': "A linked bundle's declared dependencies can be named in its profile, and in no other.",
      '0.1': "A linked bundle's dependencies cannot be named in its profile.",
    },
    source,
    given: { name: 'kit-part' },
    act: async (desk, { name }) => ({
      declared: await whose(desk, PROFILE, name),
      undeclared: await whose(desk, PROFILE, 'kit-undeclared'),
      'other-profile': await whose(desk, 'profiles/other', name),
    }),
    expected: (line) => ({
      declared: line.pick({ '0.2': 'bundle', '0.1': MISSING }),
      undeclared: MISSING,
      'other-profile': MISSING,
    }),
    control: {
      why: 'The package stands above the profiles.',
      given: { name: 'kit-above' },
      mustFail: ['declared', 'other-profile'],
    },
  }),
]
