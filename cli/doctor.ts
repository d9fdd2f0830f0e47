import type { Command } from 'commander'
import { type Examination, examine } from '../kit/doctor/doctor.ts'
import { readPatchFiles } from '../kit/doctor/patch-files.ts'
import { shownPath } from '../files/files.ts'
import type { Paint } from '../kit/report/terminal/paint.ts'
import { counted, hanging, oneLine } from '../files/text.ts'
import { redactDeep } from '../kit/secrets/redact.ts'
import { profileOption } from './profile-option.ts'
import { say } from './reporting.ts'
import { addRuntimeOptions, type RuntimeOptions, onRuntime, sayAdditions } from './runtime-option.ts'

const HELP = `
It boots DSH with the patches, so their plugins run with your rights. It takes no turn.

Example:
  dsh-kit doctor
  dsh-kit doctor team.patch.yml mine.patch.yml --profile web`

export function define(command: Command): void {
  command
    .description('Explain what DSH ignores in silence in your patches, with file and line. Exits 1 on a finding.')
    .argument(
      '[patch...]',
      "patch files, in the order that they apply (default: the package's bundle patch and cordis.patch.yml)",
    )
    .addOption(profileOption())
  addRuntimeOptions(command)
  command.addHelpText('after', HELP).action(async (paths: string[], options: RuntimeOptions & { profile?: string }) => {
    const files = readPatchFiles(paths)
    const examination = await onRuntime(
      options,
      (runtime) => {
        sayAdditions(runtime)
        return examine(runtime, files, options.profile)
      },
      {
        stance: 'newest',
        plugins: files.map(({ path }) => path),
      },
    )
    const names = files.map(({ path }) => shownPath(path))
    say((paint) => render(redactDeep(examination), names, paint))
    process.exitCode = examination.faults.length > 0 ? 1 : 0
  })
}

function render({ profile, faults, notes }: Examination, files: string[], paint: Paint): string {
  const verdict = faults.length > 0 ? paint('red', counted(faults.length, 'finding')) : paint('green', 'no findings')
  return [
    ...faults.map(({ code, place = '', cause, cure }) =>
      [paint('bold', oneLine(place)), hanging('  ', `${cause} [${code}]`), hanging('  ', cure)].join('\n'),
    ),
    ...(notes.length > 0 ? [[paint('yellow', 'Notes'), ...notes.map((note) => hanging('  - ', note))].join('\n')] : []),
    `Examined ${oneLine(files.join(', '))} on the profile "${profile}": ${verdict}.`,
  ].join('\n\n')
}
