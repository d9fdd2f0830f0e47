import { existsSync, realpathSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { z } from 'zod'
import { readPatch } from '../harness/home/patch-rows.ts'
import { bundlePatches, readPackage } from '../runtimes/packages.ts'
import { InputError } from '../../files/errors.ts'
import { validateFile } from '../../files/validate.ts'
import { readYaml, type YamlFile } from '../../files/yaml-file.ts'

const DEFAULT_PATCH = 'cordis.patch.yml'

/** Only the types: a key that DSH does not know is a finding, since DSH ignores it. */
const row = z.looseObject({ id: z.string().optional(), name: z.string().optional() })
const outline = z.array(row.extend({ insert: z.array(row).optional() }))

/** Reads the patches named, or with none those of the working folder. */
export function readPatchFiles(paths: string[]): YamlFile[] {
  const files = (paths.length > 0 ? paths : patchesHere()).map((path) => {
    readPatch(path)
    const file = readYaml(resolve(path))
    validateFile(outline, file)
    return file
  })
  return [...new Map(files.map((file) => [realpathSync(file.path), file])).values()]
}

function patchesHere(): string[] {
  const bundled = bundlePatches(readPackage('.')?.manifest).map((patch) => join('.', patch))
  const found = [...bundled, ...[DEFAULT_PATCH].filter(existsSync)]
  if (found.length > 0) return found
  throw new InputError(
    `no patch to examine: this folder has no ${DEFAULT_PATCH}, and no package.json with dsh.bundle.patch. Name a patch file.`,
  )
}
