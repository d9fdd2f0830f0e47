import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { z } from 'zod'
import { PACKAGE_NAME, readPackage } from '../runtimes/packages.ts'
import { InputError } from '../../files/errors.ts'
import { readText, shownPath } from '../../files/files.ts'
import { didYouMean } from '../../files/nearest.ts'
import { validateFile } from '../../files/validate.ts'
import { parseYaml } from '../../files/yaml-file.ts'

/** What `check` was given. `source` is an absolute path, or for `spec` what pnpm is to fetch. */
export interface Subject {
  kind: 'file' | 'folder' | 'tarball' | 'spec'
  source: string
}

const MODULE = /\.[cm]?[jt]s$/
const TARBALL = /\.(?:tgz|tar\.gz|tar)$/

const manifestSchema = z.looseObject({
  name: z.string().regex(PACKAGE_NAME, 'this is no valid package name.'),
  version: z.string(),
  files: z.array(z.string()).optional(),
  dsh: z
    .looseObject({ bundle: z.looseObject({ patch: z.union([z.string(), z.array(z.string())]) }).optional() })
    .optional(),
})

export function subjectOf(argument: string): Subject {
  const local = argument.replace(/^(?:file|link):/, '')
  if (local.trim() === '') throw new InputError('PLUGIN is empty. Name a file, a folder, a tarball or an npm package.')
  if (!existsSync(local)) {
    const isRemote = /^[a-z][a-z+]+:/.test(local)
    const isPath = /^[./~-]|^[^@].*\/|\s/.test(local) || MODULE.test(local) || TARBALL.test(local)
    if (isRemote || !isPath) return { kind: 'spec', source: local }
    const siblings = statSync(dirname(local), { throwIfNoEntry: false })?.isDirectory()
      ? readdirSync(dirname(local))
      : []
    throw new InputError(`${argument}: no such file or folder. Check the path.${didYouMean(basename(local), siblings)}`)
  }
  const source = realpathSync(local)
  if (statSync(source).isDirectory()) {
    checkManifest(source)
    return { kind: 'folder', source }
  }
  if (MODULE.test(source)) return { kind: 'file', source }
  if (TARBALL.test(source)) return { kind: 'tarball', source }
  throw new InputError(`${shownPath(resolve(local))}: name a .js or .ts file, a package folder or a .tgz tarball.`)
}

function checkManifest(folder: string): void {
  const file = join(folder, 'package.json')
  if (!readPackage(folder)) {
    throw new InputError(`${shownPath(folder)}: the folder has no package.json. Add one, or name the plugin's file.`)
  }
  validateFile(manifestSchema, parseYaml(readText(file).replaceAll('\t', ' '), file))
}
