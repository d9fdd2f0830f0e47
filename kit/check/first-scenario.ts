import { existsSync } from 'node:fs'
import { basename, relative } from 'node:path'
import { Document, isMap } from 'yaml'
import type { OfferedTool } from '../../mock-llm/index.ts'
import { InputError } from '../../files/errors.ts'
import { writeText } from '../../files/files.ts'
import { jsTag } from '../../files/yaml-file.ts'
import { redact } from '../secrets/redact.ts'
import type { Offer } from './additions.ts'
import type { CheckOptions } from './check.ts'
import { ANSWER, TASK } from './exercise.ts'
import { SAMPLE_FILE, sampleOf } from './sample-input.ts'
import type { Subject } from './subject.ts'

const NO_FOLDER = './FILL-IN-the-plugin-folder'

/** The file that `--init` will write, in the working folder. It throws if that would replace one. */
export function scenarioFileFor({ source }: Subject): string {
  const name = basename(source).replace(/@.*|\.(?:[cm]?[jt]s|tgz|tar(?:\.gz)?)$/, '') || 'plugin'
  const file = `${name.replaceAll(/[^\p{L}\p{N}_.-]+/gu, '-').replace(/^[.-]+/, '')}.dsh.yaml`
  if (existsSync(file)) throw new InputError(`${file} exists, and --init never overwrites. Move it away first.`)
  return file
}

/** Gives what the user is to do next. */
export function writeFirstScenario(subject: Subject, options: CheckOptions, { tools }: Offer, dsh: string): string {
  const file = scenarioFileFor(subject)
  const hasSource = subject.kind === 'file' || subject.kind === 'folder'
  const { profile, patches, config } = options
  const calls = tools.map(callScenario)
  const offered = tools.length > 0 ? { tools: tools.map(({ name }) => name) } : {}
  const data = {
    dsh,
    plugins: [{ use: hasSource ? fromHere(subject.source) : NO_FOLDER, config }],
    profile: profile === 'headless' ? undefined : profile,
    patches: patches.length > 0 ? patches.map(fromHere) : undefined,
    files: JSON.stringify(calls).includes(SAMPLE_FILE) ? { [SAMPLE_FILE]: 'one two three' } : undefined,
    scenarios: [
      { name: 'takes a turn', task: TASK, model: [{ text: ANSWER }], expect: { final: ANSWER, ...offered } },
      ...calls,
    ],
  }
  const document = new Document(data, { customTags: [jsTag], aliasDuplicateObjects: false })
  document.commentBefore = ` Run with: dsh-kit test ${file}`
  for (const index of calls.keys()) {
    const scenario = document.getIn(['scenarios', index + 1])
    if (!isMap(scenario)) continue
    scenario.spaceBefore = true
    scenario.commentBefore = [
      " This really runs the tool. Its input is made up from the tool's schema: fill in real values.",
      ' Then add what it must return, under the call in expect, as result: { contains: some text }.',
    ].join('\n')
  }
  writeText(file, redact(document.toString()))

  const toFillIn = [
    ...(hasSource ? [] : [`Unpack the plugin, and put its folder in place of ${NO_FOLDER}.`]),
    ...(calls.length > 0 ? ['Its tool inputs are made up from the schemas: fill in real ones.'] : []),
  ]
  return [`Wrote ${file}.`, ...toFillIn, `Run it with: dsh-kit test ${file}`].join('\n')
}

function callScenario({ name, inputSchema }: OfferedTool): object {
  return {
    name: `calls ${name}`,
    task: `Use ${name}.`,
    model: [{ tool: name, input: sampleOf(inputSchema as object) }, { text: 'Done.' }],
    expect: { calls: [{ tool: name, error: false }] },
  }
}

function fromHere(path: string): string {
  const short = relative('.', path)
  return short.startsWith('../') ? short : `./${short}`
}
