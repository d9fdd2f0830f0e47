import { InputError } from '../../files/errors.ts'
import { rememberSecrets } from './redact.ts'

export type Environment = Record<string, string | undefined>

/** Too short to be taken for a secret, so that output which shows it stays readable. */
export const MOCK_KEY = 'keyless'

/** All that a DSH inherits. Keys, proxies and the user's own DSH settings stay behind. */
const INHERITED = ['PATH', 'LANG', 'LC_ALL', 'LC_CTYPE', 'TZ', 'SystemRoot']

/** What a package manager needs to reach the user's registry. */
const REGISTRY_ACCESS =
  /^(?:(?:https?|no|all)_proxy|node_extra_ca_certs|ssl_cert_(?:file|dir)|p?npm_config_(?:registry|userconfig|cafile))$/i

export interface Isolation {
  userHome: string
  dshHome: string
  temp: string
  modelUrl: string
}

/** The whole environment of a DSH process. A variable that `extra` sets to `undefined` is left out. */
export function childEnvironment(isolation: Isolation, extra: Environment = {}): Record<string, string> {
  const fixed: Environment = {
    HOME: isolation.userHome,
    DSH_HOME: isolation.dshHome,
    DSH_TELEMETRY_DISABLED: '1',
    DEEPSEEK_BASE_URL: isolation.modelUrl,
    // web_search has an endpoint of its own, which would otherwise be the public one.
    DEEPSEEK_SEARCH_BASE_URL: `${isolation.modelUrl}/web-search`,
  }
  const taken = Object.keys(extra).find((name) => name in fixed)
  if (taken)
    throw new InputError(`env: ${taken} is set by the kit, to keep the run apart from your own DSH. Remove it.`)
  rememberSecrets(extra)
  const inherited = Object.fromEntries(INHERITED.map((name) => [name, process.env[name]]))
  return withoutUnset({ ...inherited, TMPDIR: isolation.temp, DEEPSEEK_API_KEY: MOCK_KEY, ...extra, ...fixed })
}

/** For `dsh plugin` alone, which runs pnpm and no plugin. */
export function registryEnvironment(): Environment {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => REGISTRY_ACCESS.test(name)))
}

export function withoutUnset(env: Environment): Record<string, string> {
  return Object.fromEntries(Object.entries(env).filter((entry): entry is [string, string] => entry[1] !== undefined))
}
