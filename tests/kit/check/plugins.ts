import { dshKit, scratch } from '../../support/cli.ts'

export const LINES = ['0.2.1-rc.2', '0.1.0-rc.8']

export const OUTPUT = `output: { schema: { type: 'string' }, render: (_args, text) => [{ type: 'text', text }] }`

/** A plugin whose `apply` has this body, which starts on line 4. */
export function plugin(body, { inject = ['tools', 'systemPrompt'], imports = '' } = {}) {
  return `import { defineTool } from '@deepseek-ai/dsh-tools'; ${imports}
export const inject = ${JSON.stringify(inject)}
export function apply(ctx, config) {
${body}
}`
}

/** A tool for `defineTool`, on one line. `fields` go over its own. */
export function tool(fields = '') {
  const parameters = `parameters: { text: { type: 'string', required: true } }`
  return `{ name: 'shout', description: 'Shouts a text.', ${parameters}, ${OUTPUT}, execute: async ({ text }) => text.toUpperCase(), ${fields} }`
}

export const register = (fields = '') => `ctx.tools.register(defineTool(${tool(fields)}))`

/** The files of a plugin package in the folder `demo`. */
export function packageOf(source, manifest = {}, files = {}) {
  const all = {
    'package.json': {
      name: 'dsh-demo',
      version: '1.0.0',
      type: 'module',
      main: 'index.js',
      peerDependencies: { '@deepseek-ai/dsh-tools': '*', '@deepseek-ai/cordis': '*' },
      dsh: { bundle: { patch: './cordis.patch.yml' } },
      ...manifest,
    },
    'cordis.patch.yml': '- insert:\n    - id: demo\n      name: dsh-demo\n',
    'index.js': source,
    ...files,
  }
  return Object.fromEntries(Object.entries(all).map(([name, content]) => [`demo/${name}`, content]))
}

/** Runs `check` in a folder of these files. */
export async function check(files, args = ['./demo'], options = {}) {
  using folder = scratch(files)
  return await checkIn(folder.path, args, options)
}

export async function checkIn(cwd, args, options = {}) {
  const { exitCode, stdout, stderr } = await dshKit(['check', ...args, '--json', '-'], { cwd, ...options })
  const { results = [] } = JSON.parse(stdout || '{}')
  const failed = results.filter(({ status }) => status === 'fail')
  const evidence = failed.flatMap((result) => result.evidence)
  return {
    exitCode,
    text: stderr,
    results,
    failed: failed.map(({ id }) => id),
    faults: evidence.map(({ observed }) => observed),
    findings: evidence.flatMap(({ findings }) => findings),
    warnings: results.flatMap(({ warnings = [] }) => warnings),
  }
}
