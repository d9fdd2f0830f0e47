import { z } from 'zod'
import { InputError } from '../../files/errors.ts'
import { validateFile } from '../../files/validate.ts'
import { readYaml } from '../../files/yaml-file.ts'
import { replySchema, scriptSchema } from './schema.ts'
import type { Script } from './types.ts'

/** Reads a YAML or JSON file that holds a script, or just its list of replies. */
export function loadScript(path: string): Script {
  const file = readYaml(path)
  const script: Script = Array.isArray(file.data)
    ? { replies: validateFile(z.array(replySchema), file) }
    : validateFile(scriptSchema, { ...file, data: file.data ?? {} })
  if (!script.replies?.length && !script.rules?.length) {
    throw new InputError(`${file.place([])}: the script is empty. Give it "replies" or "rules".`)
  }
  return script
}
