import { InputError } from '../../../files/errors.ts'
import { rememberSecrets } from '../../secrets/redact.ts'
import type { Launch } from './options.ts'
import { readPatch } from './patch-rows.ts'

/** Learns the secrets of the config that a process is given. Those of its `env` are learnt as that is put together. */
export function rememberLaunch({ plugins, patches = [], adapterConfig }: Launch): void {
  rememberSecrets([plugins, patches, adapterConfig])
  for (const patch of patches) {
    try {
      if (typeof patch === 'string') readPatch(patch)
    } catch (error) {
      // What DSH makes of a broken patch may be the very thing under test.
      if (!(error instanceof InputError)) throw error
    }
  }
}
