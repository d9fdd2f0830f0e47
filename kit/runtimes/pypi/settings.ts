// The user's pip settings, read as pip reads them, so that no Python is needed.
import { existsSync, statSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import ini from 'ini'
import { readText } from '../../../files/files.ts'

const DEFAULT_INDEX = 'https://pypi.org/simple/'
const DEFAULT_TIMEOUT_SECONDS = 30

export interface IndexSettings {
  /** In the order in which they are asked. */
  indexes: string[]
  /** Folders or pages of wheels, which are looked in first. */
  findLinks: string[]
  proxy: string | undefined
  /** Files of certificates to trust, beside Node's and the system's. */
  certificates: string[]
  clientCertificate: string | undefined
  /** Hosts whose certificate the user has told pip not to check. */
  trustedHosts: string[]
  /** The longest silence of a server. */
  timeoutMs: number
}

export function indexSettings(env: NodeJS.ProcessEnv = process.env): IndexSettings {
  const stored: Record<string, string> = Object.assign({}, ...sectionsOf(configFiles(env)))
  const setting = (name: string): string | undefined =>
    env[`PIP_${name.toUpperCase().replaceAll('-', '_')}`] || stored[name] || undefined
  const list = (name: string): string[] => setting(name)?.split(/\s+/).filter(Boolean) ?? []
  const index = setting('index-url') ?? (env.UV_DEFAULT_INDEX || env.UV_INDEX_URL || DEFAULT_INDEX)
  const bundles = [env.REQUESTS_CA_BUNDLE, env.CURL_CA_BUNDLE, env.SSL_CERT_FILE].filter((file) => isFile(file))
  return {
    indexes: /^(?:1|true|yes|on)$/i.test(setting('no-index') ?? '') ? [] : [index, ...list('extra-index-url')],
    findLinks: list('find-links').map(expandHome),
    proxy: setting('proxy'),
    certificates: [...new Set([setting('cert'), ...bundles].flatMap((file) => (file ? expandHome(file) : [])))],
    clientCertificate: setting('client-cert'),
    trustedHosts: list('trusted-host'),
    timeoutMs: (Number(setting('timeout') ?? setting('default-timeout')) || DEFAULT_TIMEOUT_SECONDS) * 1000,
  }
}

/** From the weakest to the strongest. */
function configFiles(env: NodeJS.ProcessEnv): string[] {
  const named = env.PIP_CONFIG_FILE
  if (named === '/dev/null' || named === 'nul') return []
  const isWindows = process.platform === 'win32'
  const inFolders = (...folders: (string | undefined)[]): string[] =>
    folders.flatMap((folder) => (folder ? join(folder, isWindows ? 'pip.ini' : 'pip.conf') : []))
  const below = (folder: string | undefined): string | undefined => folder && join(folder, 'pip')
  const home = env.HOME ?? homedir()
  const shared = isWindows
    ? inFolders(below(env.ProgramData))
    : inFolders(
        ...(env.XDG_CONFIG_DIRS || '/etc/xdg').split(':').map(below),
        '/etc',
        '/Library/Application Support/pip',
      )
  const own = isWindows
    ? inFolders(below(home), below(env.APPDATA))
    : inFolders(
        join(home, '.pip'),
        below(env.XDG_CONFIG_HOME || join(home, '.config')),
        below(join(home, 'Library', 'Application Support')),
      )
  return [...shared, ...(isFile(named) ? [] : own), ...inFolders(env.VIRTUAL_ENV), named].filter(isFile)
}

function sectionsOf(files: string[]): Record<string, string>[] {
  const parsed = files.map((file) => ini.parse(asPlainIni(readText(file))))
  return ['global', 'install'].flatMap((section) =>
    parsed.map((config) =>
      Object.fromEntries(
        Object.entries(config[section] ?? {}).map(([key, value]) => [
          key.toLowerCase().replaceAll('_', '-'),
          String(value),
        ]),
      ),
    ),
  )
}

/** Python's dialect has `key: value`, goes on with a value on indented lines, and has no comment after a value. */
function asPlainIni(text: string): string {
  return text
    .replace(/^[ \t]*[#;].*$/gm, '')
    .replace(/\s*\n[ \t]+(?![\w-]+[ \t]*(?:=|:\s)|\[)(?=\S)/g, ' ')
    .replace(/^[ \t]*([\w-]+)[ \t]*[=:](.*)$/gm, (_line, key, value) => `${key}=${JSON.stringify(value.trim())}`)
}

function isFile(path: string | undefined): path is string {
  return path !== undefined && existsSync(path) && statSync(path).isFile()
}

function expandHome(path: string): string {
  return path.replace(/^~(?=$|[\\/])/, () => homedir())
}
