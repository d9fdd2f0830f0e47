import { existsSync } from 'node:fs'
import { basename, relative } from 'node:path'
import { Document, isMap } from 'yaml'
import { InputError } from '../../files/errors.ts'
import { writeText } from '../../files/files.ts'
import { jsTag } from '../../files/yaml-file.ts'
import { PLACEHOLDER, redact, redactDeep } from '../secrets/redact.ts'
import type { CheckOptions } from './check.ts'
import type { Answered, Found } from './found.ts'
import { ANSWER, TASK } from './model.ts'
import { SAMPLE_FILE, SAMPLE_TEXT } from './sample-input.ts'
import type { Subject } from './subject.ts'

const NO_FOLDER = './FILL-IN-the-plugin-folder'
const LINES_TO_QUOTE = 3
const LONGEST_QUOTE = 80

/** A word that holds a date, a time, a duration, a long number or an id. */
const PASSING = /\S*(?:\d{3}|\d[-:./]\d|\d ?m?s\b|[\da-f]{8})\S*/

/** The file that `--init` will write, in the working folder. It throws if that would replace one. */
export function scenarioFileFor({ source }: Subject): string {
  const name = basename(source).replace(/@.*|\.(?:[cm]?[jt]s|tgz|tar(?:\.gz)?)$/, '') || 'plugin'
  const file = `${name.replaceAll(/[^\p{L}\p{N}_.-]+/gu, '-').replace(/^[.-]+/, '')}.dsh.yaml`
  if (existsSync(file)) throw new InputError(`${file} exists, and --init never overwrites. Move it away first.`)
  return file
}

interface Draft {
  scenario: object
  comment?: string
}

/** Gives what the user is to do next. */
export function writeFirstScenario(subject: Subject, options: CheckOptions, found: Found, dsh: string): string {
  const file = scenarioFileFor(subject)
  const { patches, config, companions } = options
  const hasSource = (one: Subject): boolean => one.kind === 'file' || one.kind === 'folder'
  const pathOf = (one: Subject): string => (hasSource(one) ? fromHere(one.source) : NO_FOLDER)
  const offered = found.tools.length > 0 ? { tools: found.tools.map(({ tool }) => tool) } : {}
  const drafts: Draft[] = [
    {
      scenario: { name: 'takes a turn', task: TASK, model: [{ text: ANSWER }], expect: { final: ANSWER, ...offered } },
    },
    ...found.tools.map((call) => callDraft(call, found)),
    ...found.commands.map((command) => commandDraft(command, found)),
    ...found.routes.map(({ path, status }) => ({
      scenario: { name: `answers ${path}`, route: path, expect: { response: { status } } },
    })),
    ...settingsDrafts(found),
    ...pageDrafts(found),
  ]
  const data = {
    dsh,
    plugins: [{ use: pathOf(subject), config }, ...companions.map(pathOf)],
    profile: found.profile,
    patches: patches.length > 0 ? patches.map(fromHere) : undefined,
    files: JSON.stringify(drafts).includes(SAMPLE_FILE) ? { [SAMPLE_FILE]: SAMPLE_TEXT } : undefined,
    scenarios: drafts.map(({ scenario }) => scenario),
  }
  const document = new Document(redactDeep(data), { customTags: [jsTag], aliasDuplicateObjects: false })
  document.commentBefore = ` Run with: dsh-kit test ${file}`
  for (const [index, { comment }] of drafts.entries()) {
    const scenario = document.getIn(['scenarios', index])
    if (isMap(scenario) && index > 0)
      Object.assign(scenario, { spaceBefore: true, commentBefore: comment && ` ${comment}` })
  }
  writeText(file, document.toString())

  const toFillIn = [
    ...([subject, ...companions].every(hasSource)
      ? []
      : [`Unpack the plugin, and put its folder in place of ${NO_FOLDER}.`]),
    ...(found.tools.length + found.commands.length > 0
      ? ['Its inputs are made up, and it expects what check saw: put in real ones.']
      : []),
  ]
  return [`Wrote ${file}.`, ...toFillIn, `Run it with: dsh-kit test ${file}`].join('\n')
}

function commentOn({ result }: Answered): string {
  if (!result)
    return 'check did not run this to its end, and the scenario does. Fill in real input, and add what it must give.'
  return result.isError
    ? 'It refused this made-up input. Add a scenario with real input.'
    : 'The input is made up: fill in real values.'
}

function callDraft(call: Found['tools'][number], { runFolder }: Found): Draft {
  const { tool, input, result } = call
  const contains = lastingPart(result?.text, runFolder)
  const expect = { calls: [{ tool, error: result?.isError ?? false, ...(contains && { result: { contains } }) }] }
  const scenario = { name: `calls ${tool}`, task: `Use ${tool}.`, model: [{ tool, input }, { text: 'Done.' }], expect }
  return { scenario, comment: commentOn(call) }
}

function commandDraft(command: Found['commands'][number], { runFolder }: Found): Draft {
  const { line, result } = command
  const contains = lastingPart(result?.text, runFolder)
  const expect = contains && { [result?.isError ? 'error' : 'final']: { contains } }
  const model = command.takesTurn ? { replies: [{ text: ANSWER }], repeatLast: true } : undefined
  const comment = result && !line.includes(' ') && !result.isError ? undefined : commentOn(command)
  return {
    scenario: { name: `runs ${line.split(' ')[0]}`, command: line, model, expect: expect || undefined },
    comment,
  }
}

function settingsDrafts({ settings }: Found): Draft[] {
  return Object.entries(settings).flatMap(([group, values]) =>
    Object.entries(values).map(([key, value]) => {
      const set = { [group]: { [key]: value } }
      const turns = [
        { settings: set },
        { restart: true, task: TASK, model: [{ text: ANSWER }], expect: { settings: set } },
      ]
      return {
        scenario: { name: `keeps ${group}.${key} across a restart`, turns },
        comment: 'Add a turn that shows what the setting changes.',
      }
    }),
  )
}

function pageDrafts({ page, runFolder }: Found): Draft[] {
  if (!page) return []
  const seeing = (text: string | undefined): object[] =>
    [lastingPart(text, runFolder) ?? []].flat().map((see) => ({ see }))
  const atSettings = seeing(page.settings)
  const steps = [
    { send: TASK },
    { see: ANSWER },
    ...seeing(page.chat),
    ...(atSettings.length > 0 ? [{ open: 'settings' }, ...atSettings] : []),
  ]
  const comment = 'This fails on any error in the browser half. Go on with click, fill and see.'
  return [{ scenario: { name: 'shows its page', model: [{ text: ANSWER }], page: steps }, comment }]
}

/** The longest piece of a text's first lines with no time, id or temporary path in it. */
function lastingPart(text: string | undefined, runFolder: string): string | undefined {
  const quotable = redact(text ?? '')
    .replaceAll(PLACEHOLDER, '\n')
    .replaceAll(runFolder, '\n')
  const lines = quotable
    .split('\n')
    .filter((line) => line.trim() !== '')
    .slice(0, LINES_TO_QUOTE)
  const pieces = lines
    .flatMap((line) => line.slice(0, LONGEST_QUOTE).toWellFormed().split(PASSING))
    .map((piece) => piece.trim())
  return pieces
    .filter((piece) => /[\p{L}\p{N}]/u.test(piece) && !piece.includes('\uFFFD'))
    .toSorted((a, b) => b.length - a.length)[0]
}

function fromHere(path: string): string {
  const short = relative('.', path)
  return short.startsWith('../') ? short : `./${short}`
}
