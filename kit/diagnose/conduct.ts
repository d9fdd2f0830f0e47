// What a plugin did that DSH lets pass, and that fails later or somewhere else.
import { dirname } from 'node:path'
import { fileOfRow } from '../harness/boot/layers.ts'
import { type Ending, type Sighted, sighted } from '../harness/run.ts'
import type { Entry } from '../in-dsh/sightings.ts'
import { distinct, type Finding } from './finding.ts'
import { shownPlace } from './places.ts'

const SCHEMASTERY = "Build the schema with Schemastery: import z from '@deepseek-ai/schemastery'."

/** What DSH refused to register and never got after all, even if the plugin caught the error. */
export function diagnoseRefusedEntries(run: Sighted): Finding[] {
  const entries = sighted(run, 'entry')
  const isSecondTry = ({ what, name }: Entry): boolean =>
    entries.some((other) => !other.refusal && other.what === what && other.name === name)
  return distinct(entries.filter((entry) => entry.refusal && !isSecondTry(entry)).map(refusedEntry))
}

export function refusedEntry({ what, name, place, refusal, library }: Entry): Finding {
  const found = (fault: string, cure: string): Finding => {
    const cause = `DSH refused the ${what}${name && ` "${name}"`}, so users never see it: ${fault}`
    return { code: 'registration-refused', cause, cure, place: shownPlace(place) }
  }
  if (library === undefined) return found(refusal ?? '', 'Mend what the plugin registers there.')
  return found(`its schema is ${library ? `${library}'s, not ` : 'not '}Schemastery's (${refusal}).`, SCHEMASTERY)
}

export function diagnoseRenders(run: Sighted): Finding[] {
  return sighted(run, 'render').map(({ name, gave }) => {
    const place = sighted(run, 'tool').find((tool) => tool.name === name)?.place
    return {
      code: 'bad-render',
      cause: `The "render" of the tool "${name}" gives ${gave}, not a list of content blocks. The call fails beside any plugin that reads a result's content.`,
      cure: "Return [{ type: 'text', text }] from output.render.",
      place: place && shownPlace(place),
    }
  })
}

/** Warnings, unless the process died of one. */
export function diagnosePrograms(ending: Ending): Finding[] {
  return distinct(
    sighted(ending, 'program').map(({ program, place, files }) => {
      const row = rowOfFiles([...files, place.replace(/:\d+$/, '')], ending)
      return {
        code: 'missing-program',
        cause: `${row ? `The row "${row}"` : 'The plugin'} starts the program "${program}", which is not installed here.`,
        cure: `Tell its users to install it. Where it is missing, listen for the child's "error" event and say so: with no listener, DSH dies.`,
        place: shownPlace(place),
        row,
      }
    }),
  )
}

/** For a process or a row that failed with Node's `error` of a missing program, whose trace holds only Node's frames. */
export function withMissingProgram(finding: Finding, error: string | undefined, ending: Ending): Finding {
  const program = /spawn(?:Sync)? (.+?) ENOENT/.exec(error ?? '')?.[1]
  const sightings = sighted(ending, 'program').filter((one) => one.program === program)
  const [known] = diagnosePrograms({ ...ending, sightings })
  return known ? { ...known, cause: `${known.cause} ${finding.cause}` } : finding
}

function rowOfFiles(files: string[], { rows, boot }: Ending): string | undefined {
  const modules = rows.flatMap((row) => {
    const file = row.name.startsWith('@deepseek-ai/') || row.id.startsWith('kit-') ? undefined : fileOfRow(row, boot)
    return file ? { id: row.id, file } : []
  })
  const beside = modules.filter(({ file }) => files.some((one) => one.startsWith(dirname(file))))
  return (modules.find(({ file }) => files.includes(file)) ?? beside[0])?.id
}
